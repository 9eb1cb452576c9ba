package jrun.launcher.simulation;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.launcher.cluster.Remote;
import jrun.protocol.Bootstrap.Member;
import jrun.start.StartEvents;

/** The remote hosts, each of which the launcher or a daemon logs in to. */
final class SimulatedHosts implements Remote {
    private final World world;
    private final Station launcher;
    private final Map<Integer, Node> nodes = new TreeMap<>();
    private Consumer<Node> beforeLogin = node -> {};
    private SimulatedLogins logins;
    private int size;

    SimulatedHosts(World world, Station launcher) {
        this.world = world;
        this.launcher = launcher;
    }

    World world() {
        return world;
    }

    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    int loginsOfTheLauncher() {
        return logins.count();
    }

    /** For the hosts that are started from now on. */
    void beforeLogin(Consumer<Node> action) {
        beforeLogin = action;
    }

    Node node(int daemon) {
        return nodes.get(daemon);
    }

    Node add(Member member, SimulatedLogins from) {
        Node node = new Node(this, member, size, launcher, from);
        nodes.put(member.name(), node);
        beforeLogin.accept(node);
        return node;
    }

    @Override
    public void start(List<Member> members, int clusterSize, StartEvents events) {
        if (logins == null) {
            launcher.serve(events::onLinked);
            logins = new SimulatedLogins(this, launcher, events);
            size = clusterSize;
        }
        logins.start(members);
    }

    @Override
    public void stopStarting() {
        if (logins != null) {
            logins.stopStarting();
        }
    }

    @Override
    public void release(Set<Integer> lost) {
        world.timeline().reach(Stage.CLOSING);
        if (logins != null) {
            logins.release();
        }
    }

    @Override
    public void dismiss(int daemon) {
        node(daemon).closeStdin();
    }

    @Override
    public boolean daemonsOutliveTheirLogins() {
        return true;
    }

    @Override
    public void cut(int daemon) {
        node(daemon).killSsh();
    }
}
