package jrun.start;

import java.util.List;
import java.util.Optional;

/**
 * Why ssh could not log in, by its own words. When it gives several reasons the first of these counts, since any
 * failure of a jump host's is followed by words of a closed connection.
 */
public enum SshFailure {
    /** OpenSSH before 7.6. */
    NO_REMOTE_COMMAND("Bad configuration option: remotecommand"),
    JUMP_HOST_CANNOT_FORWARD("open failed: ", "stdio forwarding failed"),
    UNKNOWN_HOST("Could not resolve hostname"),
    KEY_CHANGED("IDENTIFICATION HAS CHANGED", "has changed and you have requested"),
    KEY_UNKNOWN("Host key verification failed"),
    NOT_AUTHENTICATED("Permission denied (", "Too many authentication failures"),
    NOT_ADMITTED("Access denied", "Your account has expired", "System is booting up"),
    NO_COMMON_ALGORITHM("Unable to negotiate"),
    REFUSED("Connection refused"),
    NO_ROUTE("No route to host", "Network is unreachable", ": Connection timed out"),
    /** As by an sshd that is over its MaxStartups. Newer clients say only that the connection was closed. */
    DROPPED("_exchange_identification", "banner exchange", "Connection closed by", "Connection reset by");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> phrases;

    SshFailure(String... phrases) {
        this.phrases = List.of(phrases);
    }

    public static Optional<SshFailure> in(String words) {
        for (SshFailure failure : values()) {
            for (String phrase : failure.phrases) {
                if (words.contains(phrase)) {
                    return Optional.of(failure);
                }
            }
        }
        return Optional.empty();
    }
}
