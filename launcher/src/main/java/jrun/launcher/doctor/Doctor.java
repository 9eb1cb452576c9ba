package jrun.launcher.doctor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import jrun.daemon.job.Machine;
import jrun.daemon.message.Hello;
import jrun.daemon.message.Json;
import jrun.daemon.message.PoolOrder;
import jrun.daemon.message.PoolReport;
import jrun.daemon.os.Signal;
import jrun.launcher.Task;
import jrun.launcher.console.Terminal;
import jrun.launcher.job.Cause;
import jrun.launcher.options.Command;
import jrun.launcher.placement.WorkingDirectory;
import jrun.launcher.report.StartContext;
import jrun.launcher.start.Enlistment;
import jrun.launcher.start.Pool;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;
import jrun.rml.Names;

/** Starts a daemon on every host, has each probe the next one round a ring, and prints what came of it. */
public final class Doctor implements Task {
    private final Command.Doctor command;
    private final WorkingDirectory directory;
    private final Supplier<StartContext> context;
    private final Machine ownMachine;
    private final EventLoop loop;
    private final Terminal terminal;
    private final Pool pool;
    private final Map<Integer, Enlistment> probing = new HashMap<>();
    private final List<Findings.NodeLink> links = new ArrayList<>();
    private Consumer<List<Cause>> done = causes -> {};
    private Timer deadline = Timer.NONE;
    private boolean closing;

    public Doctor(
            Command.Doctor command,
            WorkingDirectory directory,
            Supplier<StartContext> context,
            Function<Pool.Listener, Pool> pools,
            Machine ownMachine,
            EventLoop loop,
            Terminal terminal) {
        this.command = command;
        this.directory = directory;
        this.context = context;
        this.ownMachine = ownMachine;
        this.loop = loop;
        this.terminal = terminal;
        this.pool = pools.apply(new PoolEvents());
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        pool.start(ownMachine);
    }

    @Override
    public void interrupt(Signal signal) {
        terminal.hurry();
        fail(new Cause.Interrupted(signal, ""));
    }

    @Override
    public void fail(Cause cause) {
        close(() -> done.accept(List.of(cause)));
    }

    @Override
    public void forward(Signal signal) {
        // There are no ranks.
    }

    @Override
    public void suspend(Runnable ready) {
        pool.messenger().rml().pause(ready);
    }

    @Override
    public void resume() {
        pool.messenger().rml().resume();
    }

    private void probeRing() {
        List<Enlistment> ring = pool.daemons().stream()
                .filter(daemon -> daemon.hello().flatMap(Hello::contact).isPresent())
                .toList();
        for (int i = 0; ring.size() > 1 && i < ring.size(); i++) {
            Enlistment next = ring.get((i + 1) % ring.size());
            probing.put(ring.get(i).name(), next);
            pool.messenger()
                    .send(
                            ring.get(i).name(),
                            new PoolOrder.Probe(
                                    next.hello().flatMap(Hello::contact).orElseThrow()));
        }
        deadline = loop.schedule(command.settings().callbackTimeout(), this::report);
        reportIfAllProbed();
    }

    private void reportIfAllProbed() {
        if (probing.isEmpty()) {
            report();
        }
    }

    /** Only after the daemons have exited, since what they say over ssh or srun may lag behind their links. */
    private void report() {
        probing.forEach((daemon, target) -> links.add(Findings.NodeLink.of(pool.daemon(daemon), target, List.of())));
        close(() -> {
            Examiner examiner = new Examiner(context.get(), directory);
            Findings findings = examiner.conclude(pool.daemons(), links);
            terminal.list(command.json() ? Json.toIndentedText(findings) + "\n" : FindingsText.of(findings));
            done.accept(examiner.obstacles(pool.daemons()));
        });
    }

    private void close(Runnable then) {
        if (!closing) {
            closing = true;
            deadline.cancel();
            pool.close(then);
        }
    }

    private final class PoolEvents implements Pool.Listener {
        @Override
        public void onReady() {
            probeRing();
        }

        @Override
        public void onStartFailed() {
            probeRing();
        }

        @Override
        public void onProbed(int daemon, PoolReport.Probed result) {
            Enlistment target = probing.remove(daemon);
            if (target != null && !closing) {
                links.add(Findings.NodeLink.of(pool.daemon(daemon), target, result.attempts()));
                reportIfAllProbed();
            }
        }

        @Override
        public void onUnable(int status, String why) {
            fail(new Cause.Problem(status, "", why));
        }

        @Override
        public void onTrouble(Enlistment daemon, String reason) {
            fail(new Cause.DaemonLost(daemon, reason, List.of()));
        }

        @Override
        public void onGone(Names daemons) {
            // The trouble before this has ended the examination.
        }
    }
}
