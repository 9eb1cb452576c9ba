package jrun.os.hardware;

/**
 * What a node offers to ranks, within the daemon's cpuset and cgroup.
 *
 * @param processors how many threads can run at once, which a CPU quota may put below the topology's count
 */
public record NodeFacts(Topology topology, int processors, long memoryBytes, Gpus gpus) {
    /** The least that any node has. */
    public static final NodeFacts LEAST = new NodeFacts(Topology.ONE_CORE, 1, 0, Gpus.NONE);

    /** The facts of the node that this process runs on. */
    public static NodeFacts probe() {
        return new NodeProbe("").facts(Runtime.getRuntime().availableProcessors());
    }
}
