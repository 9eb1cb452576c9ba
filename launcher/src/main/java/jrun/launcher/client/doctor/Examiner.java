package jrun.launcher.client.doctor;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.launcher.client.doctor.Findings.HostFindings;
import jrun.launcher.client.doctor.Findings.NodeLink;
import jrun.launcher.client.doctor.Findings.Reach;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.plan.WorkingDirectory;
import jrun.launcher.report.Diagnosis;
import jrun.launcher.report.StartContext;
import jrun.launcher.runtime.job.Cause;
import jrun.launcher.text.Folding;
import jrun.launcher.text.JsonWords;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.os.exec.Directories;
import jrun.protocol.Progress.Kind;
import jrun.protocol.spec.GpuRule;
import jrun.protocol.spec.OtherJobs;

/** Draws {@link Findings} from what the daemons said. */
final class Examiner {
    private final StartContext context;
    private final WorkingDirectory directory;
    private final GpuRule gpuRule;
    private final List<Cause> jobCauses;

    /** @param jobCauses what ended the empty job */
    Examiner(StartContext context, WorkingDirectory directory, GpuRule gpuRule, List<Cause> jobCauses) {
        this.gpuRule = gpuRule;
        this.jobCauses = jobCauses;
        this.context = context;
        this.directory = directory;
    }

    Findings conclude(List<DaemonStatus> daemons, List<NodeLink> links) {
        List<HostFindings> hosts = daemons.stream()
                .map(daemon -> daemon.host().local() ? ownHost(daemon) : remoteHost(daemon))
                .toList();
        return new Findings(
                jobCauses.isEmpty()
                        && largePacketLosses(daemons, links).isEmpty()
                        && hosts.stream().allMatch(HostFindings::ok),
                JsonWords.of(context.method()),
                directory.name(),
                context.settings().oobTunnel() ? List.of() : context.advertised(),
                hosts,
                links,
                advise(daemons, hosts, links));
    }

    /** What would end a job on these hosts, with the status that it would have. */
    List<Cause> obstacles(List<DaemonStatus> daemons, List<NodeLink> links) {
        List<Cause> causes = new ArrayList<>();
        if (daemons.stream().anyMatch(DaemonStatus::hasFailed)) {
            causes.add(new Cause.StartFailed(daemons));
        }
        String text = "the working directory " + directory.name() + " does not exist, or may not be entered";
        daemons.stream()
                .filter(this::lacksAskedDirectory)
                .forEach(daemon -> causes.add(
                        new Cause.Problem(ExitStatus.BAD_INPUT, daemon.host().name(), text)));
        causes.addAll(jobCauses);
        causes.addAll(largePacketLosses(daemons, links));
        return causes;
    }

    /** Even where another path works, since an MPI library may well choose this one, and then hangs. */
    private static List<Cause.Problem> largePacketLosses(List<DaemonStatus> daemons, List<NodeLink> links) {
        List<Cause.Problem> losses = new ArrayList<>();
        for (DaemonStatus daemon : daemons) {
            if (!daemon.hasFailed()) {
                addLosses(
                        daemon.host().name(),
                        "the launcher",
                        daemon.attempts().stream().map(Reach::of).toList(),
                        losses);
            }
        }
        links.forEach(link -> addLosses(link.from(), link.to(), link.attempts(), losses));
        return losses;
    }

    private static void addLosses(String from, String to, List<Reach> attempts, List<Cause.Problem> losses) {
        attempts.stream()
                .filter(Reach::losesLargePackets)
                .forEach(reach -> losses.add(new Cause.Problem(
                        ExitStatus.JRUN_FAILED,
                        from,
                        "large packets are lost on the way to or from " + to + " at " + reach.address()
                                + (reach.detail().isEmpty() ? "" : "; " + reach.detail())
                                + ", and something on the way may have a smaller MTU")));
    }

    private HostFindings remoteHost(DaemonStatus daemon) {
        return new HostFindings(
                daemon.host().name(),
                problem(daemon).isEmpty(),
                JsonWords.of(daemon.stage()),
                daemon.loginTime().map(Duration::toMillis),
                daemon.said(Kind.STARTED),
                daemon.interfaces(),
                seesDirectory(daemon),
                daemon.said(Kind.FILE_LIMIT),
                gpus(daemon),
                daemon.attempts().stream().map(Reach::of).toList(),
                problem(daemon));
    }

    private HostFindings ownHost(DaemonStatus daemon) {
        return new HostFindings(
                daemon.host().name(),
                problem(daemon).isEmpty(),
                JsonWords.of(daemon.stage()),
                Optional.empty(),
                Optional.of(System.getProperty("java.version")),
                ownInterfaces(),
                seesDirectory(daemon),
                Optional.of(ErrorText.openFileLimit()),
                gpus(daemon),
                List.of(),
                problem(daemon));
    }

    private Optional<List<Findings.GpuFindings>> gpus(DaemonStatus daemon) {
        return daemon.hello()
                .map(hello -> gpuRule.free(hello.facts().gpus(), OtherJobs.NONE).stream()
                        .map(gpu -> new Findings.GpuFindings(gpu.name(), gpu.cpus()))
                        .toList());
    }

    private Optional<String> problem(DaemonStatus daemon) {
        if (daemon.hasFailed()) {
            return Optional.of(Diagnosis.of(daemon, context).title());
        }
        for (Cause cause : jobCauses) {
            String host = cause instanceof Cause.RankFailed failed
                    ? failed.host()
                    : cause instanceof Cause.Problem problem ? problem.host() : "";
            if (host.equals(daemon.host().name())) {
                return Optional.of("cannot run a rank");
            }
        }
        return lacksAskedDirectory(daemon) ? Optional.of("no working directory") : Optional.empty();
    }

    private boolean lacksAskedDirectory(DaemonStatus daemon) {
        return directory.asked() && !seesDirectory(daemon).orElse(true);
    }

    private Optional<Boolean> seesDirectory(DaemonStatus daemon) {
        return daemon.host().local()
                ? Optional.of(Directories.fault(directory.name()).isEmpty())
                : daemon.said(Kind.DIRECTORY).map(Boolean::valueOf);
    }

    private static List<String> ownInterfaces() {
        try {
            return Interfaces.survey(InterfaceFilter.ALL).usable().stream()
                    .map(LocalAddress::describe)
                    .toList();
        } catch (IOException e) {
            return List.of();
        }
    }

    private List<String> advise(List<DaemonStatus> daemons, List<HostFindings> hosts, List<NodeLink> links) {
        List<String> advice = new ArrayList<>();
        Map<List<String>, List<DaemonStatus>> failedAlike = new LinkedHashMap<>();
        daemons.stream()
                .filter(DaemonStatus::hasFailed)
                .forEach(daemon -> failedAlike
                        .computeIfAbsent(Diagnosis.of(daemon, context).kind(), kind -> new ArrayList<>())
                        .add(daemon));
        for (List<DaemonStatus> group : failedAlike.values()) {
            Diagnosis diagnosis = Diagnosis.of(group.get(0), context);
            advice.add(DaemonStatus.hosts(group) + " (" + diagnosis.title() + "): " + diagnosis.cure());
        }
        List<String> blind = hosts.stream()
                .filter(host -> !host.directoryVisible().orElse(true))
                .map(HostFindings::host)
                .toList();
        if (!blind.isEmpty()) {
            advice.add(Folding.hosts(blind) + " (no working directory): "
                    + (directory.asked()
                            ? "create it there, or choose another --wdir"
                            : "ranks start in the home directory there;"
                                    + " --wdir chooses another, and --preload-files brings their input"));
        }
        List<String> lossy = largePacketLosses(daemons, links).stream()
                .map(Cause.Problem::host)
                .distinct()
                .toList();
        if (!lossy.isEmpty()) {
            advice.add(Folding.hosts(lossy)
                    + " (large packets are lost): the same MTU on the hosts and all between them,"
                    + " or --oob-exclude to leave that network out");
        }
        List<String> cutOff = links.stream()
                .filter(link -> !link.ok() && link.attempts().stream().noneMatch(Reach::losesLargePackets))
                .map(NodeLink::from)
                .toList();
        if (!cutOff.isEmpty()) {
            advice.add(Folding.hosts(cutOff) + " (cannot reach another node): --oob-ports with a range that is open"
                    + " between nodes, or --radix " + hosts.size() + " to spare the daemons trying;"
                    + " ranks that connect to each other may still fail");
        }
        return advice;
    }
}
