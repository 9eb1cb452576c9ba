package jrun.daemon.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.daemon.wireup.NodeFences;
import jrun.daemon.wireup.WireUp;
import jrun.os.ExitStatus;
import jrun.os.Signal;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.PeerMessage;
import jrun.protocol.RankExit;
import jrun.protocol.spec.Stream;
import jrun.rml.EventLoop.Timer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job on one node. It only moves forward, and may skip the two states that end ranks:
 *
 * <pre>
 * RUNNING -Stop-&gt; TERMINATING -grace over-&gt; KILLING -Finish-&gt; FINISHING -swept and drained-&gt; DONE
 * </pre>
 *
 * A job whose launcher is lost gives itself the same orders.
 */
public final class NodeJob {

    /** How long the ranks' children may go on writing, as a {@code tee} needs to. */
    private static final Duration DRAIN = Duration.ofMillis(500);

    /** Slurm's usual time between TERM and KILL. */
    private static final Duration KILL_WAIT = Duration.ofSeconds(30);

    private static final Duration CHILDREN_POLL = Duration.ofMillis(50);

    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private final JobChannel channel;
    private final Machine machine;
    private final Runnable gone;
    private final RankTable table;
    private final WireUp wireUp;
    private final OutputRelay output;
    private final InputRelay input;
    private final RankSignals signals;
    private final Ranks ranks;
    private State state = State.RUNNING;
    private Timer escalation = Timer.NONE;
    private boolean finishWanted;
    private boolean suspended;
    private boolean abandoned;
    private boolean outlivedKill;

    /** Once Slurm has sent TERM, it is for Slurm to send KILL. */
    private boolean leftToSlurm;

    private enum State {
        RUNNING,
        TERMINATING,
        KILLING,
        FINISHING,
        DONE
    }

    /** Starts the node's ranks. */
    public NodeJob(JobChannel channel, Machine machine, NodeFences fences, Runnable gone) {
        this.channel = channel;
        this.machine = machine;
        this.gone = gone;
        this.table = new RankTable(channel);
        this.output = new OutputRelay(channel);
        this.wireUp = new WireUp(channel, fences, table::onDeparted, output::insert);
        this.input = new InputRelay(channel);
        LOG.debug("job {}: starting {} ranks", channel.job(), channel.ranks().length);
        this.ranks = machine.start(channel, wireUp, new RankEvents());
        this.signals = new RankSignals(channel.loop(), machine.inStep(), ranks::signal);
    }

    public void onOrder(JobOrder order) {
        if (order instanceof JobOrder.OutputCredit credit) {
            output.onCredit(credit.cost());
        } else if (order instanceof JobOrder.OutputTurn) {
            output.onTurn();
        } else if (order instanceof JobOrder.Input piece) {
            input.onInput(piece.data());

        } else if (order instanceof JobOrder.Departed departed) {
            wireUp.onFinalized(departed.finalized());
            wireUp.onDeparted(departed.ranks(), departed.why());
        } else if (order instanceof JobOrder.Outline told) {
            channel.onOutline(told.outline());
        } else if (order instanceof JobOrder.Dead dead) {
            wireUp.onDead(dead.ranks());
        } else if (order instanceof JobOrder.Answer answer) {
            wireUp.requests().onAnswer(answer);
        } else if (order instanceof JobOrder.OtherDeparted news) {
            wireUp.otherJobs().onDeparted(news);
        } else if (order instanceof JobOrder.OtherDead news) {
            wireUp.otherJobs().onDead(news);
        } else if (order instanceof JobOrder.OtherEnded news) {
            wireUp.otherJobs().onEnded(news);
        } else if (order instanceof JobOrder.Forward forward) {
            forward(forward.signal());
        } else if (order instanceof JobOrder.Stop stop) {
            stop(stop.atOnce());
        } else if (order instanceof JobOrder.Finish) {
            finishOnceRanksHaveEnded();
        } else if (order instanceof JobOrder.QueryStatus query) {
            machine.inspect(
                    table.statuses(wireUp),
                    query.withStacks(),
                    view -> channel.loop()
                            .execute(() -> channel.report(new JobReport.Status(
                                    channel.job(), query.query(), view, output.hasPartialLine()))));
        } else if (order instanceof JobOrder.BundleListing
                || order instanceof JobOrder.FilePiece
                || order instanceof JobOrder.FindCoordinator
                || order instanceof JobOrder.CoordinatorFound) {
            ranks.onAnswer(order);
        } else {
            throw new IllegalArgumentException("no handler for " + order.getClass());
        }
    }

    public void onPeerMessage(PeerMessage message) {
        wireUp.onPeerMessage(message);
    }

    public void onStepSignal(Signal signal, RankSignals.Reach reach) {
        signals.onStepSignal(signal, reach);
        if (signal == Signal.TERM && reach == RankSignals.Reach.TASK && !leftToSlurm) {
            leftToSlurm = true;
            channel.report(new JobReport.TerminatedBySlurm(channel.job()));
            deferToSlurm();
        }
    }

    /** Ends the job with nobody left to report to. */
    public void abandon() {
        abandoned = true;
        output.discard();
        stop(false);
        if (leftToSlurm) {
            deferToSlurm();
        }
        finishOnceRanksHaveEnded();
    }

    /** Its TERM may have been a warning that no KILL follows, so ranks that nobody else could end have a deadline. */
    private void deferToSlurm() {
        if (state == State.TERMINATING) {
            escalation.cancel();
            if (abandoned) {
                escalation =
                        channel.loop().schedule(KILL_WAIT.plus(channel.launch().killGrace()), this::kill);
            }
        }
    }

    private void forward(Signal signal) {
        if (signal == Signal.STOP || signal == Signal.CONT) {
            wireUp.setSuspended(signal == Signal.STOP);
            suspended = signal == Signal.STOP;
            ranks.signal(signal);
        } else {
            signals.send(signal);
        }
    }

    private void stop(boolean atOnce) {
        if (state == State.RUNNING) {
            enter(State.TERMINATING);
            ranks.stopStarting();
            wireUp.onStopping();
            if (!atOnce && !leftToSlurm) {
                terminate();
                escalation = channel.loop()
                        .schedule(signals.delay().plus(channel.launch().killGrace()), this::kill);
            }
        }
        if (state == State.TERMINATING && atOnce) {
            kill();
        }
    }

    private void terminate() {
        signals.send(Signal.TERM);
        // A stopped rank cannot act on TERM.
        ranks.signal(Signal.CONT);
    }

    private void kill() {
        enter(State.KILLING);
        ranks.signal(Signal.KILL);
        escalation = channel.loop().schedule(JobOrder.Stop.KILL_DEADLINE, this::giveUpOnSurvivors);
        if (finishWanted) {
            finishOnceRanksHaveEnded();
        }
    }

    private void giveUpOnSurvivors() {
        List<Integer> survivors = new ArrayList<>(table.notEnded());
        if (survivors.isEmpty()) {
            return;
        }
        outlivedKill = true;
        channel.report(new JobReport.Notice(
                channel.job(),
                "ranks " + survivors + " have outlived KILL by " + JobOrder.Stop.KILL_DEADLINE.toSeconds()
                        + "s; they may be stuck on a device or a file system"));
        for (int rank : survivors) {
            onEnded(RankExit.exited(rank, ExitStatus.of(Signal.KILL)));
        }
    }

    private void onEnded(RankExit exit) {
        if (table.notEnded().contains(exit.rank())) {
            LOG.debug("job {}: rank {} ended with status {}", channel.job(), exit.rank(), exit.status());
            input.onEnded(exit.rank());
            table.onEnded(wireUp.onEnded(exit));
            if (finishWanted) {
                finishOnceRanksHaveEnded();
            }
        }
    }

    private void finishOnceRanksHaveEnded() {
        finishWanted = true;
        if (!table.notEnded().isEmpty()) {
            return;
        }
        if (state == State.TERMINATING) {
            awaitChildren();
        } else if (state == State.RUNNING || state == State.KILLING) {
            finish();
        }
    }

    /** A wrapper script dies of TERM at once, but the program under it is owed the whole grace. */
    private void awaitChildren() {
        machine.anyAliveIn(
                table.processGroups(),
                alive -> channel.loop().execute(() -> {
                    if (state == State.TERMINATING && alive) {
                        channel.loop().schedule(CHILDREN_POLL, this::finishOnceRanksHaveEnded);
                    } else if (state == State.TERMINATING) {
                        finish();
                    }
                }));
    }

    private void finish() {
        enter(State.FINISHING);
        wireUp.onStopping();
        output.drain(DRAIN, () -> ranks.sweep(this::onSwept));
    }

    private void onSwept(boolean clean) {
        output.drain(Duration.ZERO, () -> output.close(() -> done(clean && !outlivedKill)));
    }

    private void done(boolean clean) {
        enter(State.DONE);
        channel.report(new JobReport.Done(channel.job(), clean));
        gone.run();
    }

    private void enter(State next) {
        LOG.debug("job {}: {} -> {}", channel.job(), state, next);
        escalation.cancel();
        state = next;
    }

    private final class RankEvents implements Ranks.Events {
        @Override
        public void onStarted(int rank, long pid, Ranks.Outlet stdout, Ranks.Outlet stderr, Ranks.Inlet stdin) {
            LOG.debug("job {}: rank {} is process {}", channel.job(), rank, pid);
            table.onStarted(rank, pid);
            output.add(rank, Stream.STDOUT, stdout);
            output.add(rank, Stream.STDERR, stderr);
            input.onStarted(rank, stdin);
            // It was on its way when the others were signalled.
            if (state != State.RUNNING || leftToSlurm) {
                ranks.kill(pid);
            } else if (suspended) {
                ranks.signal(Signal.STOP);
            }
        }

        @Override
        public void onEnded(RankExit exit) {
            NodeJob.this.onEnded(exit);
        }
    }
}
