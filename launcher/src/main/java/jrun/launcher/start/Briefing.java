package jrun.launcher.start;

import static jrun.daemon.os.OsText.quote;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import jrun.daemon.Installation;
import jrun.daemon.boot.Bootstrap;
import jrun.daemon.boot.Bootstrap.Recruit;
import jrun.daemon.command.Inheritance;
import jrun.daemon.files.Bundle;
import jrun.daemon.message.Json;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Self;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Settings;
import jrun.launcher.options.Text;
import org.jspecify.annotations.Nullable;

/**
 * All that is written to a node's stdin, in the order in which {@code bootstrap.bash} reads it. Each call may block.
 */
final class Briefing {
    /** The same plain words on every host, which any login shell, or none, can run. */
    static final List<String> REMOTE_COMMAND = List.of("bash", "-p", "-s");

    private final Installation installation = Installation.current();
    private final CompletableFuture<Listening> listening = new CompletableFuture<>();
    private final byte[] script;
    private final boolean tunnels;
    private @Nullable Bundle bundle;

    Briefing(Settings settings, Invocation invocation, StartMethod method) throws IOException {
        this.tunnels = settings.oobTunnel();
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
                quote(invocation.environment().getOrDefault("JRUN_CLASS_DATA", "")),
                quote(heapOption(invocation)),
                method == StartMethod.SLURM ? "srun" : "login",
                quote(settings.java().orElse(invocation.javaCommand())),
                settings.java().isPresent() ? "" : "fallback");
        this.script = OsText.encode(installation.script("jvm.bash") + installation.script("bootstrap.bash")
                + (method == StartMethod.SLURM ? confinement(invocation) : "") + call + "\n");
    }

    /** What taskset and nice have done to the launcher holds for the ranks beside it, as if it had started them. */
    private static String confinement(Invocation invocation) throws IOException {
        Optional<String> node = Inheritance.batchNode(invocation.environment());
        return node.isEmpty()
                ? ""
                : String.join(" ", "confine", quote(node.get()), quote(Self.cpus()), quote(Self.niceness())) + "\n";
    }

    /** The one part of the user's options that daemons share, since a daemon that runs out of heap advises it. */
    private static String heapOption(Invocation invocation) {
        String heap = "";
        for (String option : Text.words(invocation.environment().getOrDefault("JRUN_JAVA_OPTIONS", ""))) {
            heap = option.startsWith("-Xmx") ? option : heap;
        }
        return heap;
    }

    /** The launcher is listening. */
    void complete(InetSocketAddress loopback, Function<List<Recruit>, Bootstrap> bootstraps) {
        listening.complete(new Listening(loopback, bootstraps));
    }

    boolean tunnels() {
        return tunnels;
    }

    /** Where the launcher's end of a tunnel leads. */
    InetSocketAddress loopback() throws IOException {
        return awaitListening().loopback;
    }

    void writeScript(OutputStream stdin) throws IOException {
        stdin.write(script);
    }

    void writeBootstrap(OutputStream stdin, List<Recruit> recruits) throws IOException {
        stdin.write(OsText.encode(Json.toText(awaitListening().bootstraps.apply(recruits)) + "\n"));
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

    private Listening awaitListening() throws IOException {
        try {
            return listening.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IOException("the launcher never listened", e);
        }
    }

    private record Listening(InetSocketAddress loopback, Function<List<Recruit>, Bootstrap> bootstraps) {}
}
