package jrun.launcher.cluster;

import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.text.Folding;
import jrun.net.Attempt;
import jrun.protocol.DaemonHello;
import jrun.protocol.Progress;
import jrun.protocol.json.Json;
import jrun.start.Host;

/** All that the launcher has learnt about one daemon, from which a failure is explained. */
public final class DaemonStatus {
    private static final int MAX_WORDS = 12;
    private static final int MAX_LISTED = 256;

    private final Host host;
    private final int name;
    private final Map<Progress.Kind, String> said = new EnumMap<>(Progress.Kind.class);
    private final List<String> interfaces = new ArrayList<>();
    private final Map<String, Attempt> attempts = new LinkedHashMap<>();
    private final Deque<String> words = new ArrayDeque<>();
    private Stage stage = Stage.QUEUED;
    private Optional<DaemonHello> hello = Optional.empty();
    private OptionalInt exitStatus = OptionalInt.empty();
    private Optional<Duration> loginTime = Optional.empty();
    private Duration javaStartTime = Duration.ZERO;
    private boolean timedOut;

    /** How far a daemon has come. */
    public enum Stage {
        QUEUED("not tried"),
        LOGIN("login"),
        JAVA_START("Java start"),
        DIAL("dial"),
        HANDSHAKE("handshake"),
        UP("up");

        private final String label;

        Stage(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    public DaemonStatus(Host host, int name) {
        this.host = host;
        this.name = name;
    }

    /** Such as {@code n[1-2]}. */
    public static String hosts(List<DaemonStatus> daemons) {
        return Folding.hosts(daemons.stream().map(daemon -> daemon.host.name()).toList());
    }

    public Host host() {
        return host;
    }

    public int name() {
        return name;
    }

    public Stage stage() {
        return stage;
    }

    /** The text of its latest report of this kind. */
    public Optional<String> said(Progress.Kind kind) {
        return Optional.ofNullable(said.get(kind));
    }

    public List<String> interfaces() {
        return List.copyOf(interfaces);
    }

    /** The latest attempt at each address. */
    public List<Attempt> attempts() {
        return List.copyOf(attempts.values());
    }

    /** The last lines from ssh, srun, rc files and the JVM. */
    public List<String> words() {
        return List.copyOf(words);
    }

    public Optional<DaemonHello> hello() {
        return hello;
    }

    public OptionalInt exitStatus() {
        return exitStatus;
    }

    public Optional<Duration> loginTime() {
        return loginTime;
    }

    Duration javaStartTime() {
        return javaStartTime;
    }

    public boolean timedOut() {
        return timedOut;
    }

    /** Whether it has been started, and has neither called back nor failed to. */
    public boolean isAwaited() {
        return stage != Stage.QUEUED && stage != Stage.UP && !hasFailed();
    }

    /** Whether it has called back, whatever has become of it since. */
    public boolean isUp() {
        return stage == Stage.UP;
    }

    public boolean hasFailed() {
        return stage != Stage.UP && (timedOut || exitStatus.isPresent());
    }

    public void onBegun() {
        reach(Stage.LOGIN);
    }

    public void onProgress(Progress progress, Duration sinceBegun) {
        said.put(progress.kind(), progress.text());
        switch (progress.kind()) {
            case LOGIN -> {
                loginTime = Optional.of(sinceBegun);
                reach(Stage.JAVA_START);
            }
            case DIALING -> {
                javaStartTime = sinceBegun.minus(loginTime.orElse(Duration.ZERO));
                reach(Stage.DIAL);
            }
            case INTERFACE -> {
                if (interfaces.size() < MAX_LISTED) {
                    interfaces.add(progress.text());
                }
            }
            case ATTEMPT -> onAttempt(progress.text());
            case EXIT -> {
                if (stage == Stage.UP) {
                    onEnded(progress.exitStatus());
                }
            }
            default -> {}
        }
    }

    public void onOtherLine(String line) {
        if (!line.isBlank() && !words.contains(line.strip())) {
            words.add(line.strip());
            if (words.size() > MAX_WORDS) {
                words.remove();
            }
        }
    }

    void onHello(DaemonHello greeting) {
        hello = Optional.of(greeting);
        reach(Stage.UP);
        // What a login printed on the way says nothing about a later loss.
        words.clear();
    }

    public void onEnded(int status) {
        exitStatus = OptionalInt.of(status);
    }

    public void onTimedOut() {
        timedOut = true;
    }

    private void onAttempt(String json) {
        try {
            Attempt attempt = Json.fromText(Attempt.class, json);
            if (attempts.size() < MAX_LISTED) {
                attempts.put(attempt.target(), attempt);
            }
            switch (attempt.outcome()) {
                case SILENT, WRONG_PEER, VERSION_MISMATCH, CLOSED -> reach(Stage.HANDSHAKE);
                default -> {}
            }
        } catch (ProtocolException cutInto) {
            onOtherLine(json);
        }
    }

    private void reach(Stage next) {
        if (next.compareTo(stage) > 0) {
            stage = next;
        }
    }
}
