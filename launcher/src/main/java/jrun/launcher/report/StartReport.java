package jrun.launcher.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.text.Folding;
import jrun.net.Attempt;

/** Why daemons did not start: the evidence from one host of each kind, then the likely cause and its cure. */
final class StartReport {
    private StartReport() {}

    /** One message for each group of hosts that failed alike. */
    static List<String> of(List<DaemonStatus> daemons, StartContext context) {
        Map<List<Object>, List<DaemonStatus>> alike = new LinkedHashMap<>();
        List<String> untried = new ArrayList<>();
        for (DaemonStatus daemon : daemons) {
            if (daemon.hasFailed()) {
                TreeSet<String> outcomes = new TreeSet<>();
                daemon.attempts().forEach(attempt -> outcomes.add(attempt.target() + attempt.outcome()));
                Diagnosis diagnosis = Diagnosis.of(daemon, context);
                String words = diagnosis.cause().equals(Diagnosis.AS_SAID) ? wordsOfAnyHost(daemon) : "";
                alike.computeIfAbsent(
                                List.of(daemon.stage(), diagnosis.kind(), outcomes, words), key -> new ArrayList<>())
                        .add(daemon);
            } else if (daemon.stage() == DaemonStatus.Stage.QUEUED) {
                untried.add(daemon.host().name());
            }
        }
        List<String> messages = new ArrayList<>();
        alike.values().forEach(group -> messages.add(describe(group, context)));
        if (!untried.isEmpty()) {
            messages.add(Folding.hosts(untried) + ": not tried; jrun --doctor tries every host");
        }
        return messages;
    }

    /** Without the name and the numbers in which hosts that failed alike would differ. */
    private static String wordsOfAnyHost(DaemonStatus daemon) {
        return String.join("\n", daemon.words())
                .replace(daemon.host().name(), "0")
                .replaceAll("[\\p{XDigit}:.]*\\d[\\p{XDigit}:.]*", "");
    }

    private static String describe(List<DaemonStatus> group, StartContext context) {
        DaemonStatus sample = group.get(0);
        String host = sample.host().name();
        Diagnosis diagnosis = Diagnosis.of(sample, context);
        List<String> lines = new ArrayList<>();
        lines.add("cannot start a daemon on " + DaemonStatus.hosts(group) + ": " + diagnosis.title());
        lines.add("stage reached: " + sample.stage().label());
        if (sample.stage().compareTo(DaemonStatus.Stage.DIAL) >= 0) {
            List<String> interfaces = sample.interfaces();
            lines.add("interfaces of " + host + ": " + (interfaces.isEmpty() ? "none" : String.join(", ", interfaces)));
            lines.add("addresses tried from " + host + ":");
            attempts(sample, context).forEach(attempt -> lines.add("  " + attempt));
        }
        if (!sample.words().isEmpty()) {
            lines.add(context.carrier() + " said" + (group.size() > 1 ? " for " + host : "") + ":");
            sample.words().forEach(words -> lines.add("  " + words));
        }
        lines.add("likely cause: " + diagnosis.cause());
        lines.add("try: " + diagnosis.cure());
        return String.join("\n  ", lines);
    }

    private static List<String> attempts(DaemonStatus daemon, StartContext context) {
        List<String> lines = new ArrayList<>();
        List<String> unanswered = new ArrayList<>(context.settings().oobTunnel() ? List.of() : context.advertised());
        for (Attempt attempt : daemon.attempts()) {
            lines.add(attempt.describe());
            unanswered.remove(attempt.target());
        }
        String limit = Folding.duration(context.settings().callbackTimeout());
        unanswered.forEach(target -> lines.add(target + ": still no answer after " + limit));
        return lines;
    }
}
