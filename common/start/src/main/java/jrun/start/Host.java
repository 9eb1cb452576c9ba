package jrun.start;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.protocol.Bootstrap;
import jrun.protocol.ClusterOrder;

/**
 * A host that can run a daemon.
 *
 * @param name as the user or the scheduler wrote it; never looks like an option, and means nothing to a shell
 * @param user whom to log in as
 * @param port where its sshd listens
 * @param own whether the launcher runs on it
 * @param local whether the launcher also serves it in-process
 */
public record Host(String name, Optional<String> user, OptionalInt port, boolean own, boolean local) {
    /** Such as {@code ann@n1}. */
    public String destination() {
        return user.isPresent() ? user.get() + "@" + name : name;
    }

    public static Host of(ClusterOrder.Login login) {
        OptionalInt port = login.port().map(OptionalInt::of).orElse(OptionalInt.empty());
        return new Host(login.member().host(), login.user(), port, false, false);
    }

    /** For a daemon that is to log in there. */
    public ClusterOrder.Login loginAs(Bootstrap.Member member) {
        return new ClusterOrder.Login(member, user, port.stream().boxed().findFirst());
    }

    /** Such as {@code -p 2222}, or nothing. */
    public List<String> portOption() {
        return port.isPresent() ? List.of("-p", Integer.toString(port.getAsInt())) : List.of();
    }

    /** What follows {@code ssh} in a line for the user to type, such as {@code -p 2222 ann@n1}. */
    public String login() {
        return (String.join(" ", portOption()) + " " + destination()).strip();
    }
}
