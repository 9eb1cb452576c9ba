package jrun.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The 256 bits that the members of a pool share. Only {@link #toHex} gives them away. */
public final class Secret {
    private static final int BYTES = 32;
    private static final int SHA_256_BLOCK_BYTES = 64;

    private final byte[] key;

    private Secret(byte[] key) {
        this.key = key;
    }

    public static Secret generate() {
        return new Secret(Entropy.bytes(BYTES));
    }

    /** Reads what {@link #toHex} wrote. The message of a refusal does not quote the text. */
    public static Secret fromHex(String hex) {
        boolean wellFormed = hex.length() == 2 * BYTES;
        for (int i = 0; wellFormed && i < hex.length(); i++) {
            wellFormed = HexFormat.isHexDigit(hex.charAt(i));
        }
        if (!wellFormed) {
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

    /** HMAC-SHA256 (RFC 2104), spelt out because {@code javax.crypto.Mac} loads every security provider first. */
    byte[] sign(byte[] message) {
        return hash((byte) 0x5c, hash((byte) 0x36, message));
    }

    private byte[] hash(byte pad, byte[] message) {
        byte[] block = Arrays.copyOf(key, SHA_256_BLOCK_BYTES);
        for (int i = 0; i < block.length; i++) {
            block[i] ^= pad;
        }
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(block);
            return digest.digest(message);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java lacks SHA-256", e);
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
