package jrun.daemon.spec;

/** What a node offers to ranks. */
public record NodeFacts(int cores) {
    /** The facts of the node that this process runs on. */
    public static NodeFacts probe() {
        return new NodeFacts(Runtime.getRuntime().availableProcessors());
    }
}
