package jrun.launcher.client.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jrun.launcher.client.doctor.Findings.HostFindings;
import jrun.launcher.client.doctor.Findings.NodeLink;
import jrun.launcher.client.doctor.Findings.Reach;
import jrun.launcher.text.Table;

/** {@link Findings} as tables for a person. */
final class FindingsText {
    private static final String UNKNOWN = "-";

    private FindingsText() {}

    static String of(Findings findings) {
        StringBuilder text = new StringBuilder();
        text.append("Hosts (launcher: " + findings.launcher() + ", directory: " + findings.directory() + ")\n");
        text.append(Table.of("  ", hosts(findings)));
        if (findings.hosts().stream().anyMatch(host -> !host.attempts().isEmpty())
                && !findings.addresses().isEmpty()) {
            text.append("\nWhat reaches the launcher\n").append(Table.of("  ", callBacks(findings)));
        }
        if (!findings.nodeLinks().isEmpty()) {
            text.append("\nFrom each node to the next\n").append(Table.of("  ", nodeLinks(findings)));
        }
        List<List<String>> gpus = gpus(findings);
        if (gpus.size() > 1) {
            text.append("\nGPUs that a job may use\n").append(Table.of("  ", gpus));
        }
        text.append(findings.advice().isEmpty() ? "\nThis cluster needs no further options.\n" : "\nAdvice\n");
        findings.advice().forEach(advice -> text.append("  ").append(advice).append('\n'));
        return text.append(findings.ok() ? "A job can run.\n" : "A job cannot run on all of these hosts.\n")
                .toString();
    }

    private static List<List<String>> hosts(Findings findings) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("host", "state", "login", "Java", "directory", "open files", "interfaces"));
        for (HostFindings host : findings.hosts()) {
            rows.add(List.of(
                    host.host(),
                    host.problem().orElse("ok"),
                    host.loginMillis().map(millis -> millis + " ms").orElse(UNKNOWN),
                    host.javaVersion().orElse(UNKNOWN),
                    host.directoryVisible()
                            .map(visible -> visible ? "visible" : "missing")
                            .orElse(UNKNOWN),
                    host.openFileLimit().orElse(UNKNOWN),
                    host.interfaces().isEmpty() ? UNKNOWN : String.join(", ", host.interfaces())));
        }
        return rows;
    }

    private static List<List<String>> gpus(Findings findings) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("host", "GPU", "near CPUs")));
        for (HostFindings host : findings.hosts()) {
            for (Findings.GpuFindings gpu : host.gpus().orElse(List.of())) {
                rows.add(List.of(host.host(), gpu.name(), gpu.cpus().isEmpty() ? UNKNOWN : gpu.cpus()));
            }
        }
        return rows;
    }

    private static List<List<String>> callBacks(Findings findings) {
        List<String> header = new ArrayList<>(List.of("host"));
        header.addAll(findings.addresses());
        List<List<String>> rows = new ArrayList<>(List.of(header));
        for (HostFindings host : findings.hosts()) {
            if (!host.attempts().isEmpty()) {
                List<String> row = new ArrayList<>(List.of(host.host()));
                for (String address : findings.addresses()) {
                    row.add(host.attempts().stream()
                            .filter(reach -> reach.address().equals(address))
                            .map(FindingsText::cell)
                            .findFirst()
                            .orElse(UNKNOWN));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<List<String>> nodeLinks(Findings findings) {
        List<List<String>> rows = new ArrayList<>();
        for (NodeLink link : findings.nodeLinks()) {
            List<String> attempts = link.attempts().stream()
                    .map(reach -> reach.address() + " " + cell(reach))
                    .toList();
            rows.add(List.of(link.from() + " to " + link.to(), verdict(link), String.join(", ", attempts)));
        }
        return rows;
    }

    private static String verdict(NodeLink link) {
        if (link.attempts().stream().anyMatch(Reach::losesLargePackets)) {
            return "lossy";
        }
        return link.ok() ? "ok" : "unreachable";
    }

    private static String cell(Reach reach) {
        return reach.connected()
                ? String.format(Locale.ROOT, "%.1f ms", reach.micros() / 1000.0)
                : reach.describeOutcome();
    }
}
