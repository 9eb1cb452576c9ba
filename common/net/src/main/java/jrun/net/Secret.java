package jrun.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The 256 bits that the members of a cluster share. Only {@link #toHex} gives them away. */
public final class Secret {
    private static final int BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";

    private final byte[] key;

    private Secret(byte[] key) {
        this.key = key;
    }

    /** The JDK's first HMAC loads its security providers. Call this early where a handshake will follow. */
    public static void warmUp() {
        Thread thread = new Thread(() -> new Secret(new byte[BYTES]).sign(new byte[0]), "jrun-hmac");
        thread.setDaemon(true);
        thread.start();
    }

    public static Secret generate() {
        return new Secret(Entropy.bytes(BYTES));
    }

    /** The same for all who know the phrase, and no harder to guess than that. */
    public static Secret fromPhrase(byte[] phrase) {
        return new Secret(new Secret(new byte[BYTES]).sign(phrase));
    }

    /** Reads what {@link #toHex} wrote. The message of a refusal does not quote the text. */
    public static Secret fromHex(String hex) {
        if (hex.length() != 2 * BYTES || !hex.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("a secret is " + 2 * BYTES + " hexadecimal digits");
        }
        return new Secret(HexFormat.of().parseHex(hex));
    }

    /** A secret for one purpose, which all who have this one can work out, and from which this one cannot be. */
    public Secret derive(String purpose) {
        return new Secret(sign(("derive " + purpose).getBytes(UTF_8)));
    }

    public String toHex() {
        return HexFormat.of().formatHex(key);
    }

    byte[] sign(byte[] message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java lacks " + ALGORITHM, e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Secret secret && MessageDigest.isEqual(key, secret.key);
    }

    /** A constant, since any other value would give some of the key away. */
    @Override
    public int hashCode() {
        return BYTES;
    }

    @Override
    public String toString() {
        return "Secret[hidden]";
    }
}
