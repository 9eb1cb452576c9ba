package jrun.daemon.inspect;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import jrun.os.ErrorText;
import jrun.os.OsText;
import jrun.os.Threads;
import jrun.os.Tools;

/** Gets the stacks of C, Fortran and Python processes, through whichever {@link StackTool} the node has. */
final class NativeStacks {
    private static final Duration DEADLINE = Duration.ofMillis(4500);
    private static final int MAX_OUTPUT_BYTES = 2 << 20;

    /** A process can have only one tracer, so one request must not overlap another. */
    private static final Lock TRACING = new ReentrantLock();

    private final Map<Long, List<RankStack>> stacks = new ConcurrentSkipListMap<>();
    private final Set<String> advice = new ConcurrentSkipListSet<>();
    private final long deadlineNs = System.nanoTime() + DEADLINE.toNanos();
    private final Thread collector;

    /** Begins at once, on other threads. */
    NativeStacks(Collection<Long> pids) {
        this.collector = Threads.start("native stacks", () -> collect(pids));
    }

    /** Blocks until the deadline at most. */
    Map<Long, List<RankStack>> await() throws InterruptedException {
        collector.join(Math.max(1, millisLeft()));
        return new TreeMap<>(stacks);
    }

    /** What the user could do about the stacks that are missing. */
    List<String> advice() {
        return List.copyOf(advice);
    }

    private void collect(Collection<Long> pids) {
        ExecutorService workers = Executors.newFixedThreadPool(
                Runtime.getRuntime().availableProcessors() + 1, work -> Threads.create("native stack", work));
        TRACING.lock();
        try {
            pids.forEach(pid -> workers.execute(() -> NativeProcess.of(pid).ifPresent(this::trace)));
            workers.shutdown();
            workers.awaitTermination(millisLeft(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        } finally {
            TRACING.unlock();
        }
    }

    private void trace(NativeProcess process) {
        List<String> failures = new ArrayList<>();
        for (StackTool tool : StackTool.values()) {
            Optional<String> program = process.lookUp(tool.program);
            if (tool == StackTool.PY_SPY && process.isPython() && program.isEmpty()) {
                advice.add("to see Python's own frames, install py-spy");
            }
            if (program.isPresent() && (tool != StackTool.PY_SPY || process.isPython()) && millisLeft() > 0) {
                String output = run(program.get(), tool.arguments(process.pid()));
                List<RankStack> found = process.stacks(tool, output);
                if (!found.isEmpty()) {
                    stacks.put(process.pid(), found);
                    return;
                }
                failures.add(output);
            }
        }
        if (failures.stream().anyMatch(words -> words.contains("not permitted") || words.contains("Permission"))) {
            advice.add("the kernel lets no tool look into a rank; see the sysctl kernel.yama.ptrace_scope");
        } else if (failures.isEmpty() && millisLeft() > 0) {
            advice.add("to see the stacks of native programs, install eu-stack (in elfutils) or gdb");
        }
    }

    /** With no variables, so that no tool asks a debuginfod server. A process goes on when its tracer is killed. */
    private String run(String program, List<String> arguments) {
        try {
            ProcessBuilder builder = new ProcessBuilder(
                    Tools.find("timeout"), "--signal=KILL", Math.max(1, millisLeft()) / 1000.0 + "s", program);
            builder.command().addAll(arguments);
            builder.environment().clear();
            Process tool = builder.redirectErrorStream(true)
                    .redirectInput(new File("/dev/null"))
                    .start();
            try (InputStream output = tool.getInputStream()) {
                return OsText.decode(output.readNBytes(MAX_OUTPUT_BYTES));
            }
        } catch (IOException e) {
            return ErrorText.describe(e);
        }
    }

    private long millisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(deadlineNs - System.nanoTime());
    }
}
