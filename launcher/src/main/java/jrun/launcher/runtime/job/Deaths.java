package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.console.JobTerminal;
import jrun.launcher.text.Folding;
import jrun.os.ExitStatus;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.MpiLibrary;
import jrun.protocol.RankExit;
import jrun.rml.EventLoop;

/**
 * A job's {@code --with-ft ulfm}: it decides which deaths the other ranks survive, and tells them and the user of
 * those. A death that is not survived is a failure as in any job, and so is the last, if no rank has succeeded.
 *
 * <pre>
 * WIRING_UP -the second fence-&gt; TOLERANT -the ranks begin another MPI program-&gt; WIRING_UP
 * either -a death that is not survived, or the job is stopped-&gt; INTOLERANT
 * </pre>
 */
final class Deaths {
    private static final String GOING_ON = "; the job goes on (--with-ft ulfm)";

    /** Open MPI cannot start without all ranks in these. Whether MPI_Init has more depends on its release. */
    private static final int FENCES_OF_WIRE_UP = 2;

    /** A rank's exit says more than the end of its MPI program, and follows at once unless a script runs on. */
    private static final Duration EXIT_WAIT = Duration.ofSeconds(1);

    private final JobDaemons daemons;
    private final FenceGroups groups;
    private final Relations relations;
    private final EventLoop loop;
    private final JobTerminal terminal;
    private final int size;
    private final BitSet dead = new BitSet();

    /** The dead of whom the user has yet to hear. */
    private final BitSet untold = new BitSet();

    /** The ranks of the lost hosts that the job has survived. How they end no longer matters. */
    private final BitSet lost = new BitSet();

    /** The ranks that have succeeded, or still may. */
    private final BitSet hopeful = new BitSet();

    private State state;
    private int program = 1;
    private int fencesOfProgram;
    private boolean hasWiredUp;

    private enum State {
        WIRING_UP,
        TOLERANT,
        INTOLERANT
    }

    Deaths(JobDaemons daemons, JobServices services, EventLoop loop, JobTerminal terminal) {
        this.daemons = daemons;
        this.groups = services.groups();
        this.relations = services.relations();
        this.loop = loop;
        this.terminal = terminal;
        this.size = daemons.launch().spec().size();
        this.state = daemons.launch().ulfm() ? State.WIRING_UP : State.INTOLERANT;
        hopeful.set(0, size);
    }

    boolean isDead(int rank) {
        return dead.get(rank);
    }

    /** Whether the job would outlive a death just now. */
    boolean isTolerant() {
        return state == State.TOLERANT;
    }

    boolean hasWiredUp() {
        return hasWiredUp;
    }

    void onFenceReleased() {
        if (state == State.WIRING_UP && ++fencesOfProgram == FENCES_OF_WIRE_UP) {
            state = State.TOLERANT;
            hasWiredUp = true;
        }
    }

    /** Returns why the job cannot go on, if a script has begun another program with ranks missing. */
    Optional<Cause> onMpiBegun(JobReport.MpiBegun begun) {
        if (begun.library() == MpiLibrary.JAVA) {
            // Its Init has one fence, which cannot have ended yet. Any before it were the application's own.
            fencesOfProgram = FENCES_OF_WIRE_UP - 1;
        }
        if (state != State.TOLERANT || begun.nth() <= program) {
            return Optional.empty();
        }
        program = begun.nth();
        fencesOfProgram = 0;
        state = State.WIRING_UP;
        return dead.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause.Problem(
                        ExitStatus.MPI_MISUSE,
                        "",
                        "rank " + begun.rank() + " has begun another MPI program, which cannot start without "
                                + Folding.ranks(dead.stream().boxed().toList())));
    }

    void onDied(int rank) {
        if (dead.get(rank)) {
            return;
        }
        if (state != State.TOLERANT) {
            giveUp();
            return;
        }
        announce(List.of(rank));
        untold.set(rank);
        loop.schedule(EXIT_WAIT, () -> {
            if (untold.get(rank) && state == State.TOLERANT && dead.cardinality() < size) {
                untold.clear(rank);
                terminal.say("the MPI program of rank " + rank + " on "
                        + daemons.outline().hostOf(rank) + " has ended without calling MPI_Finalize" + GOING_ON);
            }
        });
    }

    /** Takes every exit, and returns whether it is a failure of the job. */
    boolean onEnded(RankExit exit) {
        int rank = exit.rank();
        boolean isNews = untold.get(rank);
        untold.clear(rank);
        if (!exit.failed() || lost.get(rank)) {
            return false;
        }
        hopeful.clear(rank);
        if (state != State.TOLERANT || !dead.get(rank) || hopeful.isEmpty()) {
            return true;
        }
        if (isNews) {
            Cause death = new Cause.RankFailed(exit, daemons.outline().hostOf(rank));
            terminal.say(CauseText.of(List.of(death)).get(0) + GOING_ON);
        }
        return false;
    }

    /** Returns whether the job goes on without this daemon, which has these ranks. */
    boolean survives(DaemonStatus daemon, String reason, List<Integer> ranks) {
        if (lost.get(ranks.get(0))) {
            return true;
        }
        ranks.forEach(hopeful::clear);
        if (state != State.TOLERANT || hopeful.isEmpty()) {
            giveUp();
            return false;
        }
        ranks.forEach(lost::set);
        untold.andNot(lost);
        terminal.say(CauseText.headline(new Cause.DaemonLost(daemon, reason, ranks), "what had started it") + GOING_ON);
        // It may only be winding down.
        daemons.tell(daemon.name(), new JobOrder.Stop(daemons.job(), false));
        announce(ranks);
        return true;
    }

    /** The job is being ended, or is over. */
    void close() {
        state = State.INTOLERANT;
    }

    /** A fence would let the others through, with nothing to tell them that a rank is missing. */
    private void giveUp() {
        close();
        groups.releaseNoMore(daemons.job());
    }

    private void announce(List<Integer> ranks) {
        List<Integer> news = ranks.stream().filter(rank -> !dead.get(rank)).toList();
        news.forEach(dead::set);
        if (dead.cardinality() == size) {
            // Daemons enter each fence for their dead, and would go from one to the next for ever.
            groups.releaseNoMore(daemons.job());
        }
        if (!news.isEmpty()) {
            daemons.tellAll(new JobOrder.Dead(daemons.job(), news));
            relations.onDead(daemons.job(), news);
        }
    }
}
