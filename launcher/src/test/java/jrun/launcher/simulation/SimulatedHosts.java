package jrun.launcher.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.launcher.cluster.Remote;
import jrun.protocol.Bootstrap.Member;
import jrun.start.StartEvents;

/** The remote hosts, reached as over ssh: one login each, and only so many under way at once. */
final class SimulatedHosts implements Remote {
    private final World world;
    private final Station launcher;
    private final Map<Integer, Node> nodes = new TreeMap<>();
    private final Deque<Node> queued = new ArrayDeque<>();
    private final Set<Node> loggingIn = new HashSet<>();

    private Consumer<Node> beforeLogin = node -> {};

    SimulatedHosts(World world, Station launcher) {
        this.world = world;
        this.launcher = launcher;
    }

    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    /** For the hosts that are started from now on. */
    void beforeLogin(Consumer<Node> action) {
        beforeLogin = action;
    }

    Node node(int daemon) {
        return nodes.get(daemon);
    }

    @Override
    public void start(List<Member> members, int clusterSize, StartEvents events) {
        if (nodes.isEmpty()) {
            launcher.serve(events::onLinked);
        }
        for (Member member : members) {
            Node node = new Node(world, member, clusterSize, launcher, events, this::makeRoom);
            nodes.put(member.name(), node);
            queued.add(node);
            beforeLogin.accept(node);
        }
        beginLogins();
    }

    @Override
    public void stopStarting() {
        queued.clear();
    }

    @Override
    public void release(Set<Integer> lost) {
        world.timeline().reach(Stage.CLOSING);
        nodes.values().forEach(Node::closeStdin);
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

    private void makeRoom(Node node) {
        if (loggingIn.remove(node)) {
            beginLogins();
        }
    }

    private void beginLogins() {
        while (loggingIn.size() < world.settings().concurrentLogins() && !queued.isEmpty()) {
            Node node = queued.remove();
            loggingIn.add(node);
            node.logIn();
        }
    }
}
