package jrun.launcher.client.doctor;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.UsageException;
import jrun.launcher.client.Client;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.console.Terminal;
import jrun.launcher.plan.GpuOptions;
import jrun.launcher.plan.WorkingDirectory;
import jrun.launcher.report.StartContext;
import jrun.launcher.runtime.JobRuntime;
import jrun.launcher.runtime.SubmittedJob;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.text.Folding;
import jrun.os.Signal;
import jrun.protocol.DaemonHello;
import jrun.protocol.json.Json;
import jrun.protocol.spec.GpuRule;
import jrun.rml.Countdown;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** Starts a daemon on every host, runs an empty job, has each probe the next one round a ring, and prints it all. */
public final class Doctor implements Client, JobRuntime.Listener {
    private final Command.Doctor command;
    private final Invocation invocation;
    private final JobRuntime runtime;
    private final EventLoop loop;
    private final Terminal terminal;
    private final Supplier<Examiner> examiner;
    private final Map<DaemonStatus, Findings.NodeLink> links = new LinkedHashMap<>();
    private List<Cause> jobCauses = List.of();
    private Consumer<List<Cause>> done = causes -> {};
    private Timer deadline = Timer.NONE;

    public Doctor(
            Command.Doctor command,
            Invocation invocation,
            WorkingDirectory directory,
            Supplier<StartContext> context,
            JobRuntime runtime,
            EventLoop loop,
            Terminal terminal)
            throws UsageException {
        GpuRule gpus = GpuOptions.rule(1, command.options(), invocation);
        this.command = command;
        this.invocation = invocation;
        this.runtime = runtime;
        this.loop = loop;
        this.terminal = terminal;
        this.examiner = () -> new Examiner(context.get(), directory, gpus, jobCauses);
    }

    @Override
    public void start(Consumer<List<Cause>> whenDone) {
        done = whenDone;
        runtime.start(this);
    }

    @Override
    public void interrupt(Signal signal) {
        terminal.hurry();
        fail(new Cause.Interrupted(signal, ""));
    }

    @Override
    public void fail(Cause cause) {
        runtime.close(List.of(cause), done);
    }

    @Override
    public void onReady() {
        SubmittedJob job =
                runtime.submit(new EmptyJob(command.settings(), invocation.environment()), terminal, causes -> {
                    jobCauses = causes;
                    deadline.cancel();
                    probeRing();
                });
        Duration limit = command.settings().callbackTimeout();
        deadline = loop.schedule(
                limit, () -> job.fail(Cause.failure("an empty job has not ended within " + Folding.duration(limit))));
    }

    @Override
    public void onFailed(Cause cause) {
        if (cause instanceof Cause.StartFailed) {
            probeRing();
        } else {
            fail(cause);
        }
    }

    private void probeRing() {
        List<DaemonStatus> ring = runtime.cluster().daemons().stream()
                .filter(daemon -> contactOf(daemon).isPresent())
                .toList();
        int probes = ring.size() > 1 ? ring.size() : 0;
        Runnable oneDone = Countdown.of(probes + 1, this::report);
        deadline = loop.schedule(command.settings().callbackTimeout(), this::report);
        for (int i = 0; i < probes; i++) {
            DaemonStatus from = ring.get(i);
            DaemonStatus to = ring.get((i + 1) % probes);
            links.put(from, Findings.NodeLink.of(from, to, List.of()));
            runtime.cluster().probe(from.name(), contactOf(to).orElseThrow(), attempts -> {
                links.put(from, Findings.NodeLink.of(from, to, attempts));
                oneDone.run();
            });
        }
        oneDone.run();
    }

    /** Only after the daemons have exited, since what they say over ssh or srun may lag behind their links. */
    private void report() {
        deadline.cancel();
        runtime.close(List.of(), none -> {
            List<DaemonStatus> daemons = runtime.cluster().daemons();
            Findings findings = examiner.get().conclude(daemons, List.copyOf(links.values()));
            terminal.list(command.json() ? Json.toIndentedText(findings) + "\n" : FindingsText.of(findings));
            done.accept(examiner.get().obstacles(daemons, List.copyOf(links.values())));
        });
    }

    private static Optional<String> contactOf(DaemonStatus daemon) {
        return daemon.hello().flatMap(DaemonHello::contact);
    }
}
