package jrun.launcher.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.ProcessId;
import jrun.protocol.RankExit;
import jrun.protocol.spec.Stream;

/** What the ranks really did. It checks each event against that as the event happens. */
final class Oracle {
    private final int size;
    private final Timeline timeline;
    private final BitSet started = new BitSet();
    private final BitSet unswept = new BitSet();
    private final Map<Integer, Integer> statuses = new TreeMap<>();
    private final Map<Integer, Integer> reportedStatuses = new TreeMap<>();
    private final Map<Integer, Set<Signal>> signals = new HashMap<>();
    private final int[] fencesEntered;
    private final Map<Integer, Integer> entrantsByFence = new HashMap<>();
    private final BitSet inFence = new BitSet();
    private final List<String> fenceFailures = new ArrayList<>();
    private final Map<Route, Integer> sent = new HashMap<>();
    private final Map<Route, Integer> received = new HashMap<>();
    private final Map<Outlet, Transcript> transcripts = new HashMap<>();
    private final long[] inputRead;

    private record Route(ProcessId source, int target) {}

    private record Outlet(int rank, Stream stream) {}

    Oracle(int size, Timeline timeline) {
        this.size = size;
        this.timeline = timeline;
        this.fencesEntered = new int[size];
        this.inputRead = new long[size];
    }

    /** The launcher's stdin is an endless text of these. */
    static byte inputAt(long offset) {
        return (byte) (offset % 251);
    }

    int size() {
        return size;
    }

    void onStarted(int rank) {
        assertThat(started.get(rank)).as("rank %d has started before", rank).isFalse();
        started.set(rank);
        unswept.set(rank);
        if (started.cardinality() == size) {
            timeline.reach(Stage.RUNNING);
        }
    }

    void onSignalled(int rank, Signal signal) {
        signals.computeIfAbsent(rank, key -> EnumSet.noneOf(Signal.class)).add(signal);
        if (signal == Signal.TERM) {
            timeline.reach(Stage.STOPPING);
        }
    }

    void onExited(int rank, int status) {
        statuses.put(rank, status);
        if (statuses.size() == size) {
            timeline.reach(Stage.FINISHING);
        }
    }

    /** Neither the rank nor a child of it is left on its node. */
    void onSwept(int rank) {
        unswept.clear(rank);
    }

    /** Checks that a daemon reports each exit once, and truly. */
    void onReported(List<RankExit> exits) {
        for (RankExit exit : exits) {
            assertThat(reportedStatuses.put(exit.rank(), exit.status()))
                    .as("an earlier exit of rank %d", exit.rank())
                    .isNull();
            int unlessEnded = started.get(exit.rank()) ? ExitStatus.of(Signal.KILL) : 0;
            assertThat(exit.status()).isEqualTo(statuses.getOrDefault(exit.rank(), unlessEnded));
        }
    }

    void onFenceEntered(int rank) {
        inFence.set(rank);
        entrantsByFence.merge(++fencesEntered[rank], 1, Integer::sum);
    }

    void onFenceReleased(int rank) {
        onFenceAnswered(rank);
        assertThat(entrantsByFence.get(fencesEntered[rank]))
                .as("ranks that had entered fence %d when it released rank %d", fencesEntered[rank], rank)
                .isEqualTo(size);
    }

    void onFenceFailed(int rank, String reason) {
        onFenceAnswered(rank);
        fenceFailures.add(reason);
    }

    /** For a rank of this job. */
    byte[] nextPacket(ProcessId source, int target) {
        return ByteBuffer.allocate(Integer.BYTES)
                .putInt(sent.merge(new Route(source, target), 1, Integer::sum))
                .array();
    }

    void onPacket(ProcessId source, int target, byte[] data) {
        assertThat(ByteBuffer.wrap(data).getInt())
                .as("the number of a packet from %s to rank %d", source, target)
                .isEqualTo(received.merge(new Route(source, target), 1, Integer::sum));
    }

    Transcript transcript(int rank, Stream stream) {
        return transcripts.computeIfAbsent(
                new Outlet(rank, stream), key -> new Transcript(stream + " of rank " + rank));
    }

    Consumer<byte[]> inputCheck(int rank) {
        return piece -> {
            for (byte next : piece) {
                if (next != inputAt(inputRead[rank]++)) {
                    throw new AssertionError("rank " + rank + " read a wrong byte at " + (inputRead[rank] - 1));
                }
            }
        };
    }

    long inputRead(int rank) {
        return inputRead[rank];
    }

    Map<Integer, Integer> statuses() {
        return statuses;
    }

    Set<Signal> signalsTo(int rank) {
        return signals.getOrDefault(rank, Set.of());
    }

    List<String> fenceFailures() {
        return fenceFailures;
    }

    /** Those that are alive, or may have left a child that is. */
    IntStream ranksLeft() {
        return unswept.stream();
    }

    void checkNoRankIsLeft() {
        assertThat(ranksLeft()).as("ranks that are left on their nodes").isEmpty();
    }

    void checkAllOutputWasShown() {
        transcripts.values().forEach(Transcript::checkAllShown);
    }

    /** For a job that succeeded. */
    void checkNothingIsOwed() {
        assertThat(statuses)
                .hasSize(size)
                .allSatisfy((rank, status) -> assertThat(status).isZero());
        assertThat(inFence.stream()).as("ranks whose fence was never answered").isEmpty();
        assertThat(received).as("packets received").isEqualTo(sent);
    }

    @Override
    public String toString() {
        return started.cardinality() + " of " + size + " ranks started, " + statuses.size() + " ended, "
                + inFence.cardinality() + " in a fence";
    }

    private void onFenceAnswered(int rank) {
        assertThat(inFence.get(rank))
                .as("rank %d is waiting for an answer", rank)
                .isTrue();
        inFence.clear(rank);
    }
}
