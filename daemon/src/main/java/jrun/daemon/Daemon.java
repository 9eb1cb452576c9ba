package jrun.daemon;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.daemon.job.Machine;
import jrun.daemon.job.NodeJob;
import jrun.daemon.job.RankSignals;
import jrun.daemon.wireup.NodeFences;
import jrun.net.Attempt;
import jrun.net.Contact;
import jrun.os.Signal;
import jrun.protocol.ClusterOrder;
import jrun.protocol.ClusterReport;
import jrun.protocol.DaemonHello;
import jrun.protocol.FenceOrder;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.Launch;
import jrun.protocol.LocalMessages;
import jrun.protocol.Messenger;
import jrun.protocol.PeerMessage;
import jrun.protocol.Tag;
import jrun.protocol.spec.HostSpec;
import jrun.rml.EventLoop;
import jrun.rml.Link;
import jrun.rml.Rml;
import jrun.rml.link.Linker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's member of a cluster. It serves from its first link to the launcher until it is told to go or cannot reach
 * the launcher any more, and ends its jobs before it is gone. On the launcher's own host it runs inside the launcher.
 */
public final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    /** Slurm sends KILL 30 s after TERM, unless a site has changed that. */
    private static final Duration WIND_DOWN_DEADLINE = Duration.ofSeconds(25);

    private final EventLoop loop;
    private final Machine machine;
    private final Optional<Linker> linker;
    private final Consumer<Optional<String>> gone;
    private final Messenger messenger;
    private final NodeFences fences;
    private final Map<Integer, NodeJob> jobs = new HashMap<>();
    private final Map<Integer, HostSpec> shares = new HashMap<>();
    private Children children = Children.NONE;
    private State state = State.SERVING;
    private Optional<String> failure = Optional.empty();

    private enum State {
        SERVING,
        ENDING_JOBS,
        GONE
    }

    /**
     * @param linker absent inside the launcher, where the daemon has no other neighbour
     * @param local the launcher's inside the launcher, and otherwise one with no endpoints
     * @param gone hears, once, that all is cleaned up, and what went wrong unless the launcher ordered the end
     */
    public Daemon(
            int name,
            int clusterSize,
            EventLoop loop,
            Machine machine,
            Optional<Linker> linker,
            LocalMessages local,
            Consumer<Optional<String>> gone) {
        this.loop = loop;
        this.machine = machine;
        this.linker = linker;
        this.gone = gone;
        this.messenger = new Messenger(new Rml<>(name, clusterSize, Tag.class, loop, new Faults()), local);
        this.fences = new NodeFences(messenger.rml());
        messenger.receiveAlways(ClusterOrder.class, (source, order) -> onClusterOrder(order));
        messenger.receiveAlways(JobOrder.class, (source, order) -> tell(order.job(), job -> job.onOrder(order)));
        messenger.receiveAlways(FenceOrder.class, (source, order) -> fences.onOrder(order));

        messenger.receiveAlways(
                PeerMessage.class,
                (source, message) -> tell(message.target().job(), job -> job.onPeerMessage(message)));
    }

    /** Greets the launcher, and tells it where this daemon listens, if it does. */
    public void onLauncherLinked(Link link, Optional<Contact> contact) {
        messenger.rml().attach(link);
        messenger.report(new DaemonHello(machine.facts(), contact.map(Contact::toUri)));
    }

    public void onChildLinked(Link link) {
        if (state != State.SERVING) {
            link.close();
        } else if (messenger.rml().attach(link)) {
            messenger.report(new ClusterReport.Adopted(link.peer()));
        }
    }

    /** For a daemon that may be told to start its children. */
    public void startChildrenWith(Children logins) {
        children = logins;
    }

    /** Has the launcher stop this node's jobs, so that their last output still arrives, and leaves after a deadline. */
    public void windDown(String reason) {
        if (jobs.isEmpty()) {
            quit(reason);
        } else if (state == State.SERVING) {
            messenger.report(new ClusterReport.WindingDown(reason));
            loop.schedule(WIND_DOWN_DEADLINE, () -> quit(reason));
        }
    }

    /** Slurm has signalled the step that this daemon is in. */
    void onStepSignal(Signal signal, RankSignals.Reach reach) {
        if (jobs.isEmpty() && signal == Signal.TERM && reach == RankSignals.Reach.TASK) {
            quit("it was sent TERM, as by scancel or the job's time limit");
        }
        jobs.values().forEach(job -> job.onStepSignal(signal, reach));
    }

    /** Leaves the cluster unasked. */
    public void quit(String reason) {
        if (state == State.SERVING) {
            messenger.report(new ClusterReport.Leaving(reason));
            leave(Optional.of(reason));
        }
    }

    private void onClusterOrder(ClusterOrder order) {
        if (order instanceof Launch launch) {
            JobChannel channel =
                    new JobChannel(launch, Objects.requireNonNull(shares.remove(launch.job())), messenger, loop);
            jobs.put(launch.job(), new NodeJob(channel, machine, fences, () -> onJobGone(launch)));
        } else if (order instanceof ClusterOrder.Share share) {
            shares.put(share.job(), share.host());
        } else if (order instanceof ClusterOrder.LogIn logIn) {
            children.logIn(logIn);
        } else if (order instanceof ClusterOrder.EndLogin end) {
            children.end(end);
        } else if (order instanceof ClusterOrder.JoinParent join) {
            linker.orElseThrow().dialParent(Contact.parse(join.contact()), new ParentDial());
        } else if (order instanceof ClusterOrder.Probe probe) {
            linker.orElseThrow()
                    .probe(Contact.parse(probe.contact()), tried -> messenger.report(new ClusterReport.Probed(tried)));
        } else if (order instanceof ClusterOrder.Shutdown) {
            leave(Optional.empty());
        } else {
            throw new IllegalArgumentException("no handler for " + order.getClass());
        }
    }

    /** A message may cross the report that its job is done here. */
    private void tell(int number, Consumer<NodeJob> news) {
        NodeJob job = jobs.get(number);
        if (job != null) {
            news.accept(job);
        }
    }

    private void leave(Optional<String> why) {
        if (state != State.SERVING) {
            return;
        }
        LOG.debug("leaving the cluster: {}", why.orElse("the launcher said so"));
        state = State.ENDING_JOBS;
        failure = why;
        messenger.rml().close();
        List.copyOf(jobs.values()).forEach(NodeJob::abandon);
        goIfIdle();
    }

    private void onJobGone(Launch launch) {
        jobs.remove(launch.job());
        fences.onJobGone(launch.job());
        goIfIdle();
    }

    private void goIfIdle() {
        if (state == State.ENDING_JOBS && jobs.isEmpty()) {
            state = State.GONE;
            gone.accept(failure);
        }
    }

    private final class Faults implements Rml.Listener {
        @Override
        public void onLost(int parent, Link.Loss loss) {
            if (parent == Messenger.LAUNCHER) {
                leave(Optional.of("lost its link to the launcher: " + loss.reason()));
            } else {
                LOG.debug("lost daemon {}, and asks the launcher to adopt it: {}", parent, loss.reason());
                messenger.rml().askForAdoption(() -> linker.orElseThrow().returnToRoot(loss.timeLeft()));
            }
        }

        @Override
        public void onOverflow(String problem) {
            quit(problem);
        }
    }

    private final class ParentDial implements Linker.Caller {
        @Override
        public void onLinked(Link link) {
            if (state == State.SERVING) {
                messenger.rml().attach(link);
            } else {
                link.close();
            }
        }

        @Override
        public void onFailed(List<Attempt> attempts) {
            messenger.report(new ClusterReport.Stranded(attempts));
        }
    }
}
