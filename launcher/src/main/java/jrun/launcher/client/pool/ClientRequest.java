package jrun.launcher.client.pool;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import jrun.launcher.cli.Invocation;
import jrun.os.OsText;
import jrun.os.ProcessLimits;
import jrun.os.Self;
import jrun.protocol.spec.JobSpec;

/**
 * How a client was called, from the words that it sends first.
 *
 * @param otherJava the client's Java, if that is not the pool's
 * @param merged whether its stdout and stderr are one file
 */
record ClientRequest(
        long pid,
        Invocation invocation,
        ProcessLimits limits,
        Optional<String> otherJava,
        boolean merged,
        boolean hasInput) {
    static ClientRequest read(InputStream in) throws IOException {
        long pid = number(in);
        String directory = word(in);
        String java = word(in);
        List<String> traits = List.of(word(in).split(" ", -1));
        ProcessLimits limits = ProcessLimits.of(Integer.parseInt(word(in).strip(), 8), word(in));
        List<String> arguments = words(in);
        Map<String, String> environment = new LinkedHashMap<>(Self.variables(words(in)));
        // A rank that ran jrun in the pool would wait for the slots that it holds itself.
        environment.remove(ClientAcceptor.POOL_VARIABLE);
        Invocation invocation = new Invocation(
                arguments,
                environment,
                directory,
                Self.hostName(),
                Self.javaCommand(),
                Invocation.ownHome(),
                traits.contains("terminal"));
        Optional<String> otherJava = java.isEmpty() ? Optional.empty() : unlessRanks(OsText.resolve(directory, java));
        return new ClientRequest(
                pid, invocation, limits, otherJava, traits.contains("merged"), !traits.contains("no-input"));
    }

    /** With the names that the pool's environment has and this one lacks, since daemons may have inherited them. */
    Invocation under(Map<String, String> poolEnvironment) {
        Map<String, String> environment = new LinkedHashMap<>(invocation.environment());
        Set<String> unset = new TreeSet<>(poolEnvironment.keySet());
        unset.removeAll(environment.keySet());
        environment.put(JobSpec.UNSET_VARIABLE, String.join("=", unset));
        return invocation.withEnvironment(environment);
    }

    /** Up to its NUL. The kernel has bounded them all, as a command's arguments and environment. */
    static String word(InputStream in) throws IOException {
        ByteArrayOutputStream word = new ByteArrayOutputStream();
        for (int next = in.read(); next != 0; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the client has gone");
            }
            word.write(next);
        }
        return OsText.decode(word.toByteArray());
    }

    /** The Java that the pool's jars and classes run on. */
    static String ranksJava() {
        return System.getenv().getOrDefault(JobSpec.RANK_JAVA_VARIABLE, Self.javaCommand());
    }

    /** What lies in no JDK is a version manager's script, which may well lead to the pool's. */
    private static Optional<String> unlessRanks(String java) {
        try {
            Path real = OsText.path(java).toRealPath();
            boolean other = Files.exists(real.resolveSibling("../release"))
                    && !real.equals(Path.of(ranksJava()).toRealPath());
            return other ? Optional.of(OsText.name(real)) : Optional.empty();
        } catch (IOException outOfSight) {
            return Optional.of(java);
        }
    }

    private static List<String> words(InputStream in) throws IOException {
        List<String> words = new ArrayList<>();
        for (long left = number(in); left > 0; left--) {
            words.add(word(in));
        }
        return List.copyOf(words);
    }

    private static long number(InputStream in) throws IOException {
        try {
            return Long.parseLong(word(in));
        } catch (NumberFormatException e) {
            throw new ProtocolException("a client sent no number where one belongs");
        }
    }
}
