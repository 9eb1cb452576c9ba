package jrun.start;

import static jrun.os.OsText.quote;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.os.Installation;
import jrun.os.OsText;
import jrun.os.SchedulerVariables;
import jrun.os.Self;
import jrun.protocol.Bootstrap;
import jrun.protocol.Bootstrap.Member;
import jrun.protocol.json.Json;
import jrun.protocol.spec.Bundle;
import org.jspecify.annotations.Nullable;

/**
 * All that is written to a node's stdin, in the order in which {@code bootstrap.bash} reads it. Each call may block.
 */
public final class BootstrapInput {
    /** The same plain words on every host, which any login shell, or none, can run. */
    public static final List<String> REMOTE_COMMAND = List.of("bash", "-p", "-s");

    private final Installation installation = Installation.current();
    private final CompletableFuture<Listening> listening = new CompletableFuture<>();
    private final byte[] script;
    private final boolean tunnels;
    private @Nullable Bundle bundle;

    /** @param java the one that the user chose for the hosts */
    public BootstrapInput(StartMethod method, boolean tunnels, Optional<String> java, Map<String, String> environment)
            throws IOException {
        this.tunnels = tunnels;
        StringJoiner names = new StringJoiner(" ");
        for (String file : installation.files()) {
            names.add(file.substring(file.lastIndexOf('/') + 1));
        }
        String call = String.join(
                " ",
                "main",
                quote(installation.directory()),
                quote(names.toString()),
                quote(installation.stamps()),
                quote(environment.getOrDefault("JRUN_CLASS_DATA", "")),
                quote(heapOption(environment)),
                method == StartMethod.SLURM ? "srun" : "login",
                quote(java.orElse(Self.javaCommand())),
                java.isPresent() ? "" : "fallback");
        this.script = OsText.encode(installation.script("jvm.bash") + installation.script("bootstrap.bash")
                + (method == StartMethod.SLURM ? confinement(environment) : "") + call + "\n");
    }

    /** What taskset and nice have done to the launcher holds for the ranks beside it, as if it had started them. */
    private static String confinement(Map<String, String> environment) throws IOException {
        Optional<String> node = SchedulerVariables.batchNode(environment);
        return node.isEmpty()
                ? ""
                : String.join(" ", "confine", quote(node.get()), quote(Self.cpus()), quote(Self.niceness())) + "\n";
    }

    /** The one part of the user's options that daemons share, since a daemon that runs out of heap advises it. */
    private static String heapOption(Map<String, String> environment) {
        String heap = "";
        for (String option : environment.getOrDefault("JRUN_JAVA_OPTIONS", "").split(" ", -1)) {
            heap = option.startsWith("-Xmx") ? option : heap;
        }
        return heap;
    }

    /** Those of the launcher's variables that another process needs, to write the same input. */
    public static Map<String, String> variablesIn(Map<String, String> environment) {
        return Map.of(
                "JRUN_CLASS_DATA",
                environment.getOrDefault("JRUN_CLASS_DATA", ""),
                "JRUN_JAVA_OPTIONS",
                heapOption(environment));
    }

    /** The launcher is listening. */
    public void complete(InetSocketAddress loopback, Function<List<Member>, Bootstrap> bootstraps) {
        listening.complete(new Listening(loopback, bootstraps));
    }

    /** The launcher has had this process start these daemons for it. None of them tunnels. */
    public void complete(Bootstrap given) {
        complete(new InetSocketAddress(0), members -> given.with(given.secret(), members));
    }

    /** For daemons that another process starts. {@code then} may run on any thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // It only hands a value on, which cannot fail.
    public void whenListening(List<Member> members, Consumer<Bootstrap> then) {
        listening.thenAccept(ready -> then.accept(ready.bootstraps.apply(members)));
    }

    boolean tunnels() {
        return tunnels;
    }

    /** Where the launcher's end of a tunnel leads. */
    InetSocketAddress loopback() {
        return listening.join().loopback;
    }

    void writeScript(OutputStream stdin) throws IOException {
        stdin.write(script);
    }

    void writeBootstrap(OutputStream stdin, List<Member> members) throws IOException {
        stdin.write(OsText.encode(Json.toText(listening.join().bootstraps.apply(members)) + "\n"));
    }

    void writeListing(OutputStream stdin) throws IOException {
        StringBuilder line = new StringBuilder(bundle().key());
        for (Bundle.Entry entry : bundle().entries()) {
            line.append(' ').append(entry.size() + ":" + entry.sha256() + ":" + entry.name());
        }
        stdin.write(OsText.encode(line + "\n"));
    }

    void writeFiles(OutputStream stdin) throws IOException {
        for (String file : installation.files()) {
            Files.copy(OsText.path(file), stdin);
        }
    }

    private synchronized Bundle bundle() throws IOException {
        if (bundle == null) {
            bundle = Bundle.of(installation.files());
        }
        return bundle;
    }

    private record Listening(InetSocketAddress loopback, Function<List<Member>, Bootstrap> bootstraps) {}
}
