package jrun.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.protocol.Bootstrap;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.ClusterOrder;
import jrun.rml.EventLoop;
import jrun.start.BootstrapInput;
import jrun.start.ChildRelay;
import jrun.start.Host;
import jrun.start.LoginCommand;
import jrun.start.Logins;
import jrun.start.StartMethod;
import org.jspecify.annotations.Nullable;

/** The real {@link Children}. */
final class ChildLogins implements Children {
    /** Less than the launcher gives this daemon. */
    private static final Duration EXIT_DEADLINE = Duration.ofSeconds(4);

    private final Bootstrap bootstrap;
    private final ChildRelay relay;
    private final EventLoop loop;

    private @Nullable Logins logins;

    ChildLogins(Bootstrap bootstrap, ParentChannel parent, EventLoop loop) {
        this.bootstrap = bootstrap;
        this.relay = new ChildRelay(news -> parent.say(news.kind(), news.text()));
        this.loop = loop;
    }

    @Override
    public void logIn(ClusterOrder.LogIn order) {
        ClusterOrder.LoginSettings settings = order.settings();
        StartMethod method = settings.agent().isEmpty() ? StartMethod.FORK : StartMethod.SSH;
        List<Member> members =
                order.logins().stream().map(ClusterOrder.Login::member).toList();
        Map<String, Host> hosts = new HashMap<>();
        order.logins().forEach(login -> hosts.put(login.member().host(), Host.of(login)));
        try {
            BootstrapInput input = new BootstrapInput(method, false, settings.java(), settings.environment());
            input.complete(bootstrap);
            LoginCommand command = new LoginCommand(settings.agent(), method, Map.of(), hosts::get);
            logins = new Logins(command, settings.concurrency(), Duration.ZERO, input, loop, relay);
            logins.start(members);
        } catch (IOException e) {
            for (Member member : members) {
                relay.onOtherLine(member.name(), ErrorText.describe(e));
                relay.onEnded(member.name(), ExitStatus.JRUN_FAILED);
            }
        }
    }

    @Override
    public void end(ClusterOrder.EndLogin order) {
        if (logins != null && order.kill()) {
            logins.cut(order.child());
        } else if (logins != null) {
            logins.dismiss(order.child());
        }
    }

    /** @param inGoodOrder whether the children have been told to exit too; if not, they go on without their logins */
    void close(boolean inGoodOrder, Runnable closed) {
        Logins all = logins;
        if (all == null) {
            closed.run();
            return;
        }
        all.stopStarting();
        all.release(Set.of());
        relay.whenAllHaveEnded(closed);
        loop.schedule(inGoodOrder ? EXIT_DEADLINE : Duration.ZERO, () -> {
            relay.running().forEach(all::cut);
            closed.run();
        });
    }
}
