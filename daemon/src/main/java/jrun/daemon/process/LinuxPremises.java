package jrun.daemon.process;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.Installation;
import jrun.daemon.command.RankCommand;
import jrun.daemon.os.Self;
import jrun.daemon.os.Tools;
import jrun.daemon.wireup.Premises;

/** @param jobId the value of the marker by which the warden knows the job's processes */
record LinuxPremises(JobDirectories directories, Warden warden, Installation installation, String jobId)
        implements Premises {
    /** Slurm may signal every process of a step, and this JVM is to end only with its stdin. */
    private static final String RUN_JVM = """
            trap '' HUP INT QUIT TERM USR1 USR2 ALRM XCPU VTALRM PROF IO PWR {34..59} {61..64}
            source "$2/jvm.bash" || exit
            jrun_jvm "$1" "$2" || { echo "$jrun_problem"; exit 125; }
            _JAVA_SR_SIGNUM=60 exec "${jrun_jvm[@]}" "${@:3}"
            """;

    @Override
    public String directory() {
        return directories.sockets().toString();
    }

    @Override
    public Optional<String> sharedMemory() {
        return directories.sharedMemory().isPresent()
                ? Optional.of(directories.sharedMemory().get().toString())
                : Optional.empty();
    }

    @Override
    public void removeAtTheEnd(String file) {
        warden.removeAtTheEnd(file);
    }

    @Override
    public Process startJvm(List<String> arguments, Map<String, String> environment) throws IOException {
        List<String> words = new ArrayList<>(
                List.of(Tools.find("bash"), "-p", "-c", RUN_JVM, "jrun", Self.javaCommand(), installation.directory()));
        words.addAll(arguments);
        Map<String, String> variables = new HashMap<>(environment);
        variables.put(LinuxRanks.JOB_ID_VARIABLE, jobId);
        variables.put("LC_ALL", "C.UTF-8");
        variables.put("PATH", Tools.PATH);
        variables.putIfAbsent("JRUN_CLASS_DATA", "use");
        RankCommand command = new RankCommand(words, variables, directory(), Optional.empty());

        Trampoline trampoline = new Trampoline(false);
        Process process = trampoline.start();
        Trampoline.awaitGreeting(process);
        process.getOutputStream().write(trampoline.script(command, "3>&1 >&2", false));
        process.getOutputStream().flush();
        return process;
    }
}
