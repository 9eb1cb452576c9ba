package jrun.launcher.doctor;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import jrun.daemon.ExitStatus;
import jrun.daemon.boot.Progress.Kind;
import jrun.daemon.command.Directories;
import jrun.daemon.os.Trouble;
import jrun.launcher.doctor.Findings.HostFindings;
import jrun.launcher.doctor.Findings.NodeLink;
import jrun.launcher.doctor.Findings.Reach;
import jrun.launcher.job.Cause;
import jrun.launcher.placement.WorkingDirectory;
import jrun.launcher.report.Diagnosis;
import jrun.launcher.report.Folding;
import jrun.launcher.report.JsonWords;
import jrun.launcher.report.StartContext;
import jrun.launcher.start.Enlistment;
import jrun.net.InterfaceFilter;
import jrun.net.Interfaces;
import jrun.net.LocalAddress;

/** Draws {@link Findings} from what the daemons said. */
final class Examiner {
    private final StartContext context;
    private final WorkingDirectory directory;

    Examiner(StartContext context, WorkingDirectory directory) {
        this.context = context;
        this.directory = directory;
    }

    Findings conclude(List<Enlistment> daemons, List<NodeLink> links) {
        List<HostFindings> hosts = daemons.stream()
                .map(daemon -> daemon.host().local() ? ownHost(daemon) : remoteHost(daemon))
                .toList();
        List<String> order = hosts.stream().map(HostFindings::host).toList();
        List<NodeLink> sorted = links.stream()
                .sorted(Comparator.comparingInt(link -> order.indexOf(link.from())))
                .toList();
        return new Findings(
                hosts.stream().allMatch(HostFindings::ok),
                JsonWords.of(context.method()),
                directory.name(),
                context.settings().oobTunnel() ? List.of() : context.advertised(),
                hosts,
                sorted,
                advise(daemons, hosts, sorted));
    }

    /** What would end a job on these hosts, with the status that it would have. */
    List<Cause> obstacles(List<Enlistment> daemons) {
        List<Cause> causes = new ArrayList<>();
        if (daemons.stream().anyMatch(Enlistment::hasFailed)) {
            causes.add(new Cause.StartFailed(daemons));
        }
        String text = "the working directory " + directory.name() + " does not exist, or may not be entered";
        daemons.stream()
                .filter(this::lacksAskedDirectory)
                .forEach(daemon -> causes.add(
                        new Cause.Problem(ExitStatus.BAD_INPUT, daemon.host().name(), text)));
        return causes;
    }

    private HostFindings remoteHost(Enlistment daemon) {
        return new HostFindings(
                daemon.host().name(),
                problem(daemon).isEmpty(),
                JsonWords.of(daemon.stage()),
                daemon.loginTime().map(Duration::toMillis),
                daemon.said(Kind.STARTED),
                daemon.interfaces(),
                seesDirectory(daemon),
                daemon.said(Kind.FILE_LIMIT),
                daemon.attempts().stream().map(Reach::of).toList(),
                problem(daemon));
    }

    private HostFindings ownHost(Enlistment daemon) {
        return new HostFindings(
                daemon.host().name(),
                problem(daemon).isEmpty(),
                JsonWords.of(daemon.stage()),
                Optional.empty(),
                Optional.of(System.getProperty("java.version")),
                ownInterfaces(),
                seesDirectory(daemon),
                Optional.of(Trouble.openFileLimit()),
                List.of(),
                problem(daemon));
    }

    private Optional<String> problem(Enlistment daemon) {
        if (daemon.hasFailed()) {
            return Optional.of(Diagnosis.of(daemon, context).title());
        }
        return lacksAskedDirectory(daemon) ? Optional.of("no working directory") : Optional.empty();
    }

    private boolean lacksAskedDirectory(Enlistment daemon) {
        return directory.asked() && !seesDirectory(daemon).orElse(true);
    }

    private Optional<Boolean> seesDirectory(Enlistment daemon) {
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

    private List<String> advise(List<Enlistment> daemons, List<HostFindings> hosts, List<NodeLink> links) {
        List<String> advice = new ArrayList<>();
        Map<List<String>, List<Enlistment>> failedAlike = new LinkedHashMap<>();
        daemons.stream()
                .filter(Enlistment::hasFailed)
                .forEach(daemon -> failedAlike
                        .computeIfAbsent(Diagnosis.of(daemon, context).kind(), kind -> new ArrayList<>())
                        .add(daemon));
        for (List<Enlistment> group : failedAlike.values()) {
            Diagnosis diagnosis = Diagnosis.of(group.get(0), context);
            advice.add(Enlistment.hosts(group) + " (" + diagnosis.title() + "): " + diagnosis.cure());
        }
        List<String> blind = namesOf(hosts, host -> !host.directoryVisible().orElse(true));
        if (!blind.isEmpty()) {
            advice.add(Folding.hosts(blind) + " (no working directory): "
                    + (directory.asked()
                            ? "create it there, or choose another --wdir"
                            : "ranks start in the home directory there;"
                                    + " --wdir chooses another, and --preload-files brings their input"));
        }
        List<String> cutOff =
                links.stream().filter(link -> !link.ok()).map(NodeLink::from).toList();
        if (!cutOff.isEmpty()) {
            advice.add(Folding.hosts(cutOff) + " (cannot reach another node): --oob-ports with a range that is open"
                    + " between nodes, or --radix " + hosts.size() + " to spare the daemons trying;"
                    + " ranks that connect to each other may still fail");
        }
        return advice;
    }

    private static List<String> namesOf(List<HostFindings> hosts, Predicate<HostFindings> test) {
        return hosts.stream().filter(test).map(HostFindings::host).toList();
    }
}
