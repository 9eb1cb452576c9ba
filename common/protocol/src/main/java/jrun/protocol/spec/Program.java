package jrun.protocol.spec;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.Dialect;

/**
 * One of a job's programs. Its ranks follow those of the program before it.
 *
 * @param directory absolute
 * @param directoryAsked whether the user named the directory, so that no other will do
 * @param variables those that the user set; they win over everything inherited
 * @param inherited the only ones of the launcher's variables to pass on, if the user limited them
 * @param processSet the name under which its ranks are a set in an MPI session
 */
public record Program(
        Executable executable,
        List<String> arguments,
        List<String> jvmOptions,
        String directory,
        boolean directoryAsked,
        Map<String, String> variables,
        Optional<List<String>> inherited,
        Optional<String> processSet,
        Dialect dialect) {

    /** What runs. Relative names are seen from the program's directory. */
    public sealed interface Executable {
        /** The word that the user typed for it. */
        String name();
    }

    /**
     * Anything that the kernel can execute.
     *
     * @param searchPath where to look for it before the PATH
     */
    public record Native(String name, List<String> searchPath) implements Executable {}

    /** An executable jar; {@code ownMpi} if it brings {@code mpi} classes, which jrun's must not hide */
    public record Jar(String name, boolean ownMpi) implements Executable {}

    /** A class, or a source file. Without a class path, Java's default applies. */
    public record MainClass(String name, List<String> classPath) implements Executable {}

    /**
     * The user's own {@code java} command.
     *
     * @param ownMpi whether it runs a jar that brings {@code mpi} classes
     */
    public record Java(String name, List<String> searchPath, boolean ownMpi) implements Executable {}
}
