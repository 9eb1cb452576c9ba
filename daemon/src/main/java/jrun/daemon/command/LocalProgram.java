package jrun.daemon.command;

import static jrun.os.ExitStatus.BAD_INPUT;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jrun.os.Dialect;
import jrun.os.exec.CannotStartException;
import jrun.os.exec.Directories;
import jrun.protocol.spec.HostSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.SharedSpec;

/** What all ranks of one program share on this node. */
record LocalProgram(ProgramCommand.Line line, Map<String, String> environment, String directory) {

    static LocalProgram of(SharedSpec spec, int index, HostSpec host, NodeContext node, Collection<String> notices)
            throws CannotStartException {
        Program program = spec.programs().get(index);
        String directory = directory(program, node, notices);
        Map<String, String> environment = Inheritance.environment(program, spec.environment(), node);
        environment.put("PWD", directory);
        environment.put("JRUN_CLASSPATH", ProgramCommand.suppliedClassPath(node, program.dialect(), false));
        if (program.dialect() != Dialect.OMPI) {
            environment.put("JRUN_MPI_DIALECT", program.dialect().word());
        }
        RankVariables.addForProgram(environment, spec, index, host);

        boolean lineBuffered = spec.streams().lineBuffered();
        ProgramCommand.Line line =
                new ProgramCommand(program, spec.shipments(), node, directory, environment).line(lineBuffered);
        if (line.share().isEmpty()) {
            if (lineBuffered) {
                LineBuffering.addTo(environment);
            }

        } else if (node.limits().addressSpaceKibibytes().isPresent()) {
            // malloc would reserve 64 MiB for each of a JVM's threads.
            environment.putIfAbsent("MALLOC_ARENA_MAX", "2");
        }
        return new LocalProgram(line, environment, directory);
    }

    private static String directory(Program program, NodeContext node, Collection<String> notices)
            throws CannotStartException {
        String fault = Directories.fault(program.directory());
        if (fault.isEmpty()) {
            return program.directory();
        }
        String problem = "the working directory " + program.directory() + " " + fault;
        if (program.directoryAsked()) {
            throw new CannotStartException(problem + "; check --wdir", BAD_INPUT);
        }
        String home = node.environment().getOrDefault("HOME", "");
        boolean hasHome = home.startsWith("/") && Directories.fault(home).isEmpty();
        notices.add(problem + "; ranks start in " + (hasHome ? "the home directory" : "/") + " instead");
        return hasHome ? home : "/";
    }

    /** A script may start a JVM, and {@code java} reads this variable as if it stood on its command line. */
    static void passToWrappedJvms(List<String> options, Map<String, String> environment) {
        if (options.isEmpty()) {
            return;
        }
        StringJoiner text = new StringJoiner(" ");
        for (String option : options) {
            text.add("'" + option.replace("'", "'\"'\"'") + "'");
        }
        environment.merge("JDK_JAVA_OPTIONS", text.toString(), (before, added) -> before + " " + added);
    }
}
