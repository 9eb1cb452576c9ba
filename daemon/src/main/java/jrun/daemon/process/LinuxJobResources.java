package jrun.daemon.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.command.RankCommand;
import jrun.daemon.wireup.JavaFrontEnd;
import jrun.daemon.wireup.JobResources;
import jrun.net.Entropy;
import jrun.os.ErrorText;
import jrun.os.Installation;
import jrun.os.OsText;
import jrun.os.ProcessLimits;
import jrun.os.Scratch;
import jrun.os.Self;
import jrun.os.Tools;
import org.slf4j.LoggerFactory;

/**
 * The directories' names are random and made with one exclusive call, so another user can neither guess nor plant them.
 *
 * @param marker the value by which the warden knows the job's processes
 */
record LinuxJobResources(
        String directory, Optional<String> sharedMemory, Warden warden, Installation installation, String marker)
        implements JobResources {
    /** A socket's whole path must fit in 108 bytes. */
    private static final int MAX_PARENT_LENGTH = 60;

    /** Slurm may signal every process of a step, and this JVM is to end only with its stdin. */
    private static final String RUN_JVM = """
            trap '' HUP INT QUIT TERM USR1 USR2 ALRM XCPU VTALRM PROF IO PWR {34..59} {61..64}
            source "$2/jvm.bash" || exit
            jrun_jvm "$1" "$2" || { echo "$jrun_problem"; exit 125; }
            _JAVA_SR_SIGNUM=60 exec "${jrun_jvm[@]}" "${@:3}"
            """;

    static LinuxJobResources create(LinuxMachine machine, Warden warden, String marker) throws IOException {
        String directory = forSockets(machine.environment().getOrDefault("TMPDIR", ""), warden);
        return new LinuxJobResources(directory, forSharedMemory(warden), warden, machine.installation(), marker);
    }

    @Override
    public void removeAtTheEnd(String file) {
        warden.removeAtTheEnd(file);
    }

    /** Spares the warden a process. What this fails to remove is left to it. */
    void removeIfUnused() {
        new File(directory, JavaFrontEnd.SOCKET).delete();
        new File(directory).delete();
        sharedMemory.ifPresent(name -> new File(name).delete());
    }

    @Override
    public Process startJvm(List<String> arguments, Map<String, String> environment, boolean swept) throws IOException {
        List<String> words = new ArrayList<>(
                List.of(Tools.find("bash"), "-p", "-c", RUN_JVM, "jrun", Self.javaCommand(), installation.directory()));
        words.addAll(arguments);
        Map<String, String> variables = new HashMap<>(environment);
        if (swept) {
            variables.put(LinuxRanks.MARKER_VARIABLE, marker);
        }
        variables.put("LC_ALL", "C.UTF-8");
        variables.put("PATH", Tools.PATH);
        variables.putIfAbsent("JRUN_CLASS_DATA", "use");
        RankCommand command = new RankCommand(words, variables, swept ? directory() : "/", Optional.empty());

        Trampoline trampoline = new Trampoline(false, ProcessLimits.INHERITED);
        Process process = trampoline.awaitGreeting(trampoline.start());
        process.getOutputStream().write(trampoline.script(command, "3>&1 >&2", false));
        process.getOutputStream().flush();
        return process;
    }

    private static String forSockets(String preferred, Warden warden) throws IOException {
        List<String> problems = new ArrayList<>();
        for (String parent : Scratch.roomiestFirst(List.of(preferred, "/tmp", "/var/tmp", "/dev/shm"))) {
            // A rank's JVM cannot name anything but ASCII in every locale.
            if (parent.startsWith("/") && parent.length() <= MAX_PARENT_LENGTH && OsText.isAscii(parent)) {
                try {
                    return createIn(parent, warden);
                } catch (IOException e) {
                    problems.add(ErrorText.describe(e));
                }
            }
        }
        throw new IOException("there is no directory to write in (" + String.join("; ", problems) + "); set TMPDIR");
    }

    private static Optional<String> forSharedMemory(Warden warden) {
        try {
            return Optional.of(createIn("/dev/shm", warden));
        } catch (IOException e) {
            LoggerFactory.getLogger("jrun.launch").debug("ranks get no shared memory: {}", e.toString());
            return Optional.empty();
        }
    }

    private static String createIn(String parent, Warden warden) throws IOException {
        String name = OsText.resolve(parent, "jrun-" + Entropy.hex(8));
        warden.removeAtTheEnd(name);
        Files.createDirectory(
                Path.of(name), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return name;
    }
}
