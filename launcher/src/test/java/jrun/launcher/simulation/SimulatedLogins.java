package jrun.launcher.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.daemon.Children;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.ClusterOrder;
import jrun.start.LoginEvents;

/** The logins that one process makes, as over ssh: only so many are under way at once. */
final class SimulatedLogins implements Children {
    private final SimulatedHosts hosts;
    private final Station owner;
    private final LoginEvents events;
    private final Map<Integer, Node> nodes = new HashMap<>();
    private final Deque<Node> queued = new ArrayDeque<>();
    private final Set<Node> loggingIn = new HashSet<>();

    SimulatedLogins(SimulatedHosts hosts, Station owner, LoginEvents events) {
        this.hosts = hosts;
        this.owner = owner;
        this.events = events;
    }

    Station owner() {
        return owner;
    }

    LoginEvents events() {
        return events;
    }

    int count() {
        return nodes.size();
    }

    void start(List<Member> members) {
        for (Member member : members) {
            Node node = hosts.add(member, this);
            nodes.put(member.name(), node);
            queued.add(node);
        }
        beginMore();
    }

    void release() {
        queued.clear();
        nodes.values().forEach(Node::closeStdin);
    }

    void stopStarting() {
        queued.clear();
    }

    void onLoginOver(Node node) {
        if (loggingIn.remove(node)) {
            beginMore();
        }
    }

    @Override
    public void logIn(ClusterOrder.LogIn order) {
        start(order.logins().stream().map(ClusterOrder.Login::member).toList());
    }

    @Override
    public void end(ClusterOrder.EndLogin order) {
        if (order.kill()) {
            nodes.get(order.child()).killSsh();
        } else {
            nodes.get(order.child()).closeStdin();
        }
    }

    private void beginMore() {
        while (loggingIn.size() < hosts.world().settings().concurrentLogins() && !queued.isEmpty()) {
            Node node = queued.remove();
            loggingIn.add(node);
            node.logIn();
        }
    }
}
