package jrun.launcher.rendezvous;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Settings;
import jrun.launcher.cli.TextFile;
import jrun.launcher.cli.UsageException;
import jrun.launcher.text.Text;
import jrun.net.PortRange;
import jrun.net.Secret;
import jrun.oob.LinkTiming;
import jrun.oob.Network;
import jrun.oob.OobConfig;
import jrun.oob.TcpNetwork;
import jrun.os.ExitStatus;
import jrun.os.OsText;
import jrun.protocol.Messenger;
import jrun.rml.ThreadLoop;
import jrun.rml.link.Linker;

/** What the leader and the joiners of one rendezvous all know. */
record Meeting(Settings settings, Invocation invocation, Secret secret, ThreadLoop loop, Consumer<String> say) {
    static final int LEADER = Messenger.LAUNCHER;

    private static final int SHORTEST_SECRET = 16;
    private static final String HOW_TO_MAKE = "; make a secret with: head -c 32 /dev/urandom | base64";

    static Meeting of(Settings settings, Invocation in, Consumer<String> say) throws UsageException {
        String file = settings.rendezvous().orElseThrow().secretFile();
        String phrase;
        try {
            phrase = TextFile.read("the secret file", file, in.directory(), TextFile.Comments.NONE).stream()
                    .map(TextFile.Line::text)
                    .collect(Collectors.joining("\n"));
        } catch (UsageException e) {
            throw new UsageException(e.getMessage() + HOW_TO_MAKE);
        }
        if (phrase.length() < SHORTEST_SECRET) {
            throw new UsageException("the secret file " + Text.quote(file) + " has fewer than " + SHORTEST_SECRET
                    + " characters" + HOW_TO_MAKE);
        }
        return new Meeting(settings, in, Secret.fromPhrase(OsText.encode(phrase)), new ThreadLoop(), say);
    }

    Settings.Rendezvous place() {
        return settings.rendezvous().orElseThrow();
    }

    /** No longer than the time limit, which then starts again for the job. */
    Duration patience() {
        Duration wait = settings.waitForHosts().isZero() ? settings.callbackTimeout() : settings.waitForHosts();
        return settings.timeout().filter(limit -> limit.compareTo(wait) < 0).orElse(wait);
    }

    int statusOfTimeOut() {
        return settings.timeout().equals(Optional.of(patience())) ? ExitStatus.TIME_LIMIT : ExitStatus.JRUN_FAILED;
    }

    /** Each run has its own, so that what is left of an earlier one cannot get in. */
    Secret clusterSecret(String nonce) {
        return secret.derive("cluster " + nonce);
    }

    Network network(int name) {
        return new TcpNetwork(
                new OobConfig(
                        name,
                        secret,
                        PortRange.parse(Integer.toString(place().port())),
                        false,
                        settings.connectTimeout(),
                        settings.connectTimeout(),
                        timing(),
                        settings.encrypt()),
                loop);
    }

    Linker linker(Network network) {
        return new Linker(network, timing(), loop);
    }

    private LinkTiming timing() {
        return new LinkTiming(settings.heartbeatTimeout());
    }
}
