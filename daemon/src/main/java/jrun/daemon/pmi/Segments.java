package jrun.daemon.pmi;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The files of shared memory that MPICH leaves behind when it is killed. It cannot be told where to put them. */
final class Segments {
    private static final int FNV_OFFSET = 0x811C9DC5;
    private static final int FNV_PRIME = 0x01000193;

    private static final String TEMPORARY = "/dev/shm/mpich_shar_tmp";
    private static final int RANDOM_LETTERS = 6;
    private static final String TEMPORARY_IN_HEX = HexFormat.of().formatHex(ascii(TEMPORARY));

    private Segments() {}

    /** MPICH 5 names these by a hash of the job's name. */
    static List<String> ofJob(String name, int node) {
        int hash = FNV_OFFSET;
        for (byte b : ascii(name)) {
            hash = (hash ^ b) * FNV_PRIME;
        }
        String suffix = Integer.toHexString(hash) + "_" + node;
        return List.of("/dev/shm/mpich_shm_" + suffix, "/dev/shm/mpich_vci_" + suffix);
    }

    /** MPICH 4 makes a temporary file, and puts its name in hexadecimal for the node's other ranks. */
    static Optional<String> announcedBy(String value) {
        int start = TEMPORARY_IN_HEX.length();
        if (!value.regionMatches(true, 0, TEMPORARY_IN_HEX, 0, start) || value.length() < start + 2 * RANDOM_LETTERS) {
            return Optional.empty();
        }
        try {
            byte[] letters = HexFormat.of().parseHex(value, start, start + 2 * RANDOM_LETTERS);
            String suffix = new String(letters, StandardCharsets.US_ASCII);
            return suffix.chars().allMatch(Character::isLetterOrDigit)
                    ? Optional.of(TEMPORARY + suffix)
                    : Optional.empty();
        } catch (IllegalArgumentException notHexadecimal) {
            return Optional.empty();
        }
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
