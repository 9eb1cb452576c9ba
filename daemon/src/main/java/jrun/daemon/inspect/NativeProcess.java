package jrun.daemon.inspect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jrun.os.ProcFiles;
import jrun.os.Tools;

/** A rank's process that is no JVM, as {@code /proc} shows it. It makes its stacks comparable with other ranks'. */
record NativeProcess(long pid, String executable, String maps) {
    private static final Pattern MPI_CALL = Pattern.compile("(?i)p?mpi_[a-z]\\w*");
    private static final Pattern ENTRY_POINT = Pattern.compile("_start|__libc_start_\\w+|start_thread|_*clone3?");

    /** Empty for a JVM, and for the shells and tools of the system that stand around a program. */
    static Optional<NativeProcess> of(long pid) {
        NativeProcess process;
        try {
            String executable =
                    Files.readSymbolicLink(Path.of("/proc/" + pid + "/exe")).toString();
            process = new NativeProcess(pid, executable, ProcFiles.read("/proc/" + pid + "/maps"));
        } catch (IOException ended) {
            return Optional.empty();
        }
        boolean ofSystem = process.executable.matches("(/usr)?/s?bin/.*") && !process.maps.contains("/libmpi");
        return process.maps.contains("/libjvm.so") || (ofSystem && !process.isPython())
                ? Optional.empty()
                : Optional.of(process);
    }

    boolean isPython() {
        return executable.matches(".*/python[^/]*");
    }

    /** Where the rank would find a program, as in its virtual environment, or else where jrun does. */
    Optional<String> lookUp(String program) {
        return Stream.of(ProcFiles.read("/proc/" + pid + "/environ").split("\0", -1))
                .filter(variable -> variable.startsWith("PATH="))
                .findFirst()
                .flatMap(path -> Tools.lookUp(program, path.substring("PATH=".length())))
                .or(() -> Tools.lookUp(program));
    }

    /** Leaves out the threads in which only libraries work, and what is inside an MPI call, where a rank spins. */
    List<RankStack> stacks(StackTool tool, String output) {
        List<RankStack> stacks = new ArrayList<>();
        tool.parse(output).forEach((thread, frames) -> {
            boolean main = thread.equals(Long.toString(pid));
            if (tool == StackTool.PY_SPY) {
                stacks.add(new RankStack(thread, "", describe(frames)));
            } else if (main || frames.stream().anyMatch(this::isInProgram)) {
                String name = main
                        ? "main"
                        : ProcFiles.read("/proc/" + pid + "/task/" + thread + "/comm")
                                .strip();
                stacks.add(new RankStack(name, "", describe(fromMpiCall(frames))));
            }
        });
        return stacks.subList(0, Math.min(stacks.size(), RankStack.MAX_THREADS));
    }

    /** The call's own line is dropped too, since it changes as the rank spins. */
    private List<StackTool.Frame> fromMpiCall(List<StackTool.Frame> frames) {
        for (int i = frames.size() - 1; i >= 0; i--) {
            StackTool.Frame frame = frames.get(i);
            if (MPI_CALL.matcher(frame.function()).matches() && !(isInProgram(frame) && maps.contains("/libmpi"))) {
                List<StackTool.Frame> rest = new ArrayList<>(frames.subList(i, frames.size()));
                rest.set(
                        0, new StackTool.Frame(frame.address(), frame.function().replaceFirst("^[Pp]", ""), ""));
                return rest;
            }
        }
        return frames;
    }

    private List<String> describe(List<StackTool.Frame> frames) {
        List<String> lines = new ArrayList<>();
        for (StackTool.Frame frame : frames) {
            String line = frame.function().isEmpty()
                    ? "(code in " + baseName(fileAt(frame.address())) + ")"
                    : frame.function() + (frame.source().isEmpty() ? "" : " (" + baseName(frame.source()) + ")");
            boolean repeats = frame.function().isEmpty()
                    && !lines.isEmpty()
                    && lines.get(lines.size() - 1).equals(line);
            if (!repeats && !ENTRY_POINT.matcher(frame.function()).matches() && lines.size() < RankStack.MAX_FRAMES) {
                lines.add(line);
            }
            if (frame.function().equals("main") && frame.address() != 0) {
                break;
            }
        }
        return lines;
    }

    private boolean isInProgram(StackTool.Frame frame) {
        return fileAt(frame.address()).equals(executable);
    }

    private String fileAt(long address) {
        for (String line : maps.split("\n", -1)) {
            int dash = line.indexOf('-');
            int file = line.indexOf('/');
            if (file > 0
                    && Long.compareUnsigned(address, Long.parseUnsignedLong(line, 0, dash, 16)) >= 0
                    && Long.compareUnsigned(address, Long.parseUnsignedLong(line, dash + 1, line.indexOf(' '), 16))
                            < 0) {
                return line.substring(file);
            }
        }
        return "no file";
    }

    private static String baseName(String file) {
        return file.substring(file.lastIndexOf('/') + 1);
    }
}
