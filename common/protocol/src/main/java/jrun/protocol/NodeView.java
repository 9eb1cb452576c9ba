package jrun.protocol;

import java.util.List;

/**
 * One node's ranks at one moment. The stacks are there only if they were asked for.
 *
 * @param advice what the node needs to give more or better stacks
 */
public record NodeView(List<RankStatus> ranks, List<Stack> stacks, List<String> advice) {
    /** Frames that some threads of the node's ranks have in common. */
    public record Stack(List<String> frames, List<RankThread> threads) {}

    /**
     * A thread on a stack.
     *
     * @param waitsFor what {@code Job} or {@code mpi} says that it is blocked on; may be empty
     */
    public record RankThread(int rank, String thread, String waitsFor) {}
}
