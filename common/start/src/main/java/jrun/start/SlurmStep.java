package jrun.start;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.os.ErrorText;
import jrun.os.ExitStatus;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.Progress;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Daemons as the tasks of one srun step. srun labels each line with its task, whose first line names its node. */
public final class SlurmStep implements Starter {
    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");

    private final List<Member> members;
    private final ProcessBuilder command;
    private final BootstrapInput input;
    private final EventLoop loop;
    private final LoginEvents events;
    private final Map<String, Integer> notEndedByHost = new LinkedHashMap<>();
    private final Map<String, String> hostByTask = new HashMap<>();
    private @Nullable LaunchProcess process;

    public SlurmStep(
            ProcessBuilder command, List<Member> members, BootstrapInput input, EventLoop loop, LoginEvents events) {
        this.command = command;
        this.members = members;
        this.input = input;
        this.loop = loop;
        this.events = events;
    }

    public void start() {
        for (Member member : members) {
            notEndedByHost.put(member.host(), member.name());
            events.onBegun(member.name());
        }
        LOG.debug("starting {} daemons: {}", members.size(), String.join(" ", command.command()));
        try {
            process = new LaunchProcess(command, members, input, loop, this::onLine, this::onExit);
        } catch (IOException | OutOfMemoryError e) {
            tellAll(ErrorText.describe(e));
            loop.execute(() -> onExit(ExitStatus.JRUN_FAILED));
        }
    }

    @Override
    public void stopStarting() {
        // A step starts all at once.
    }

    @Override
    public void release(Set<Integer> lost) {
        if (process != null) {
            process.release(true);
        }
    }

    @Override
    public void dismiss(int daemon) {
        // All tasks share one stdin.
    }

    @Override
    public void cut(int daemon) {
        if (process != null && notEndedByHost.containsValue(daemon)) {
            process.kill();
            process = null;
        }
    }

    private void onLine(String line) {
        int colon = line.indexOf(": ");
        String task = colon < 0 ? "" : line.substring(0, colon).strip();
        if (task.isEmpty() || !task.chars().allMatch(Character::isDigit)) {
            tellAll(line);
        } else {
            Progress.sort(
                    line.substring(colon + 2), text -> onOtherLine(task, text), report -> onProgress(task, report));
        }
    }

    private void onOtherLine(String task, String line) {
        Integer daemon = notEndedByHost.get(hostByTask.getOrDefault(task, ""));
        if (daemon == null) {
            tellAll(line);
        } else {
            events.onOtherLine(daemon, line);
        }
    }

    private void onProgress(String task, Progress progress) {
        if (progress.kind() == Progress.Kind.LOGIN) {
            hostByTask.put(task, progress.text());
        }
        String host = hostByTask.getOrDefault(task, "");
        Integer daemon = notEndedByHost.get(host);
        if (daemon == null) {
            tellAll(progress.text());
            return;
        }
        if (process != null) {
            process.answer(progress);
        }
        events.onProgress(daemon, progress);
        if (progress.kind() != Progress.Kind.EXIT) {
            return;
        }
        if (notEndedByHost.size() > 1) {
            notEndedByHost.remove(host);
            events.onEnded(daemon, progress.exitStatus());
        } else {
            // The last one ends with srun, so that nobody goes on without waiting for that.
            release(Set.of());
        }
    }

    private void onExit(int status) {
        process = null;
        List<Integer> daemons = new ArrayList<>(notEndedByHost.values());
        notEndedByHost.clear();
        daemons.forEach(daemon -> events.onEnded(daemon, status));
    }

    private void tellAll(String line) {
        // Slurm says this of --cpu-bind=none wherever it has no means to bind, and it is never the trouble.
        if (!line.contains("cluster configuration lacks support for cpu binding")) {
            notEndedByHost.values().forEach(daemon -> events.onOtherLine(daemon, line));
        }
    }
}
