package jrun.testbed.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.awaitility.core.ConditionTimeoutException;

/** The processes and temporary files that some hosts have gained since this was made. */
final class Leftovers {
    private final List<Host> hosts;
    private final Set<Proc> oldProcesses = new HashSet<>();
    private final Set<Path> oldFiles = new HashSet<>();

    /** Thrown when a job did not clean up after itself. */
    static final class Found extends AssertionError {
        private static final long serialVersionUID = 1;

        Found(List<String> leftovers) {
            super("left behind:\n  " + String.join("\n  ", leftovers));
        }
    }

    Leftovers(List<Host> hosts) {
        this.hosts = hosts;
        for (Host host : hosts) {
            oldProcesses.addAll(host.processes());
            oldFiles.addAll(host.temporaryFiles());
        }
    }

    List<Proc> processes() {
        return hosts.stream().flatMap(host -> newProcesses(host).stream()).toList();
    }

    List<Path> newFiles(Host host) {
        return host.temporaryFiles().stream()
                .filter(file -> !oldFiles.contains(file))
                .toList();
    }

    /** Nodes may finish their clean-up after the launcher has gone, so this waits. */
    void awaitNone(Duration deadline, List<Run> fixtures) {
        try {
            Wait.on("a clean site")
                    .atMost(deadline)
                    .until(() -> describe(fixtures).isEmpty());
        } catch (ConditionTimeoutException e) {
            throw new Found(describe(fixtures));
        }
    }

    private List<String> describe(List<Run> fixtures) {
        Set<Proc> excused = new HashSet<>();
        fixtures.forEach(fixture -> excused.addAll(fixture.processes()));
        List<String> found = new ArrayList<>();
        for (Host host : hosts) {
            newProcesses(host).stream()
                    .filter(process -> !excused.contains(process))
                    .forEach(process -> found.add(host + ": process " + process));
            for (Path file : newFiles(host)) {
                found.add(host + ": file /" + host.path("/").relativize(file));
            }
        }
        return found;
    }

    private List<Proc> newProcesses(Host host) {
        return host.processes().stream()
                .filter(process -> !oldProcesses.contains(process))
                .toList();
    }
}
