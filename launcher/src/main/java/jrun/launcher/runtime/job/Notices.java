package jrun.launcher.runtime.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.launcher.console.JobTerminal;
import jrun.launcher.text.Folding;
import jrun.rml.EventLoop;
import jrun.rml.EventLoop.Timer;

/** Says each of the daemons' notices once, with all the hosts that sent it at about the same time. */
final class Notices {
    private static final Duration BATCH = Duration.ofMillis(500);

    private final EventLoop loop;
    private final JobTerminal terminal;
    private final Map<String, List<String>> hostsByText = new LinkedHashMap<>();
    private final Set<String> said = new HashSet<>();
    private Timer batch = Timer.NONE;

    Notices(EventLoop loop, JobTerminal terminal) {
        this.loop = loop;
        this.terminal = terminal;
    }

    void add(String host, String text) {
        if (!said.contains(text)) {
            if (hostsByText.isEmpty()) {
                batch = loop.schedule(BATCH, this::flush);
            }
            hostsByText.computeIfAbsent(text, key -> new ArrayList<>()).add(host);
        }
    }

    void flush() {
        batch.cancel();
        hostsByText.forEach((text, hosts) -> terminal.say(Folding.hosts(hosts) + ": " + text));
        said.addAll(hostsByText.keySet());
        hostsByText.clear();
    }
}
