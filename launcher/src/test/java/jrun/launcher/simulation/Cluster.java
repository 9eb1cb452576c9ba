package jrun.launcher.simulation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.launcher.start.Remote;

/** The remote hosts, reached as over ssh: one login each, and only so many under way at once. */
final class Cluster implements Remote {
    private final World world;
    private final Station launcher;
    private final Map<Integer, Node> nodes = new TreeMap<>();
    private final Deque<Node> queued = new ArrayDeque<>();
    private final Set<Node> loggingIn = new HashSet<>();

    Cluster(World world, Station launcher) {
        this.world = world;
        this.launcher = launcher;
    }

    List<Node> nodes() {
        return List.copyOf(nodes.values());
    }

    Node node(int daemon) {
        return nodes.get(daemon);
    }

    @Override
    public void start(List<Recruit> recruits, int poolSize, Events events) {
        launcher.listen(events::onLinked);
        for (Recruit recruit : recruits) {
            Node node = new Node(world, recruit, poolSize, launcher, events, this::makeRoom);
            nodes.put(recruit.name(), node);
            queued.add(node);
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
