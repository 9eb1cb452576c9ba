package jrun.protocol.spec;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import jrun.os.OsText;

/** Files that are shipped together, since they find each other by relative paths. It is known by its content. */
public record Bundle(List<Entry> entries) {
    private static final int KEY_LENGTH = 32;

    /** One file, whose name is relative to the deepest directory that holds all of the bundle. */
    public record Entry(String name, long size, String sha256, boolean executable) {
        public boolean matches(Path file) throws IOException {
            return Files.isRegularFile(file)
                    && Files.size(file) == size
                    && Bundle.sha256(file).equals(sha256);
        }
    }

    /**
     * A job's shipments by bundle: programs and the jars that they lead to make one, and each preloaded file its own.
     */
    public static List<List<Shipment>> group(List<Shipment> shipments) {
        List<List<Shipment>> groups = new ArrayList<>();
        List<Shipment> programs = new ArrayList<>();
        for (Shipment shipment : shipments) {
            if (shipment.kind() != Shipment.Kind.FILE) {
                programs.add(shipment);
            } else {
                groups.add(List.of(shipment));
            }
        }
        if (!programs.isEmpty()) {
            groups.add(programs);
        }
        return groups;
    }

    /** Reads the files with these absolute names. The entries are in the same order. */
    public static Bundle of(List<String> files) throws IOException {
        List<String> names = files.stream().map(Shipment::tidy).toList();
        String root = commonDirectory(names);
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Path file = OsText.path(files.get(i));
            entries.add(new Entry(
                    names.get(i).substring(root.length()), Files.size(file), sha256(file), Files.isExecutable(file)));
        }
        return new Bundle(entries);
    }

    /** The name of its directory in a cache. */
    public String key() {
        MessageDigest digest = newDigest();
        for (Entry entry : entries) {
            digest.update(OsText.encode(entry.sha256() + (entry.executable() ? " x " : " - ") + entry.name() + '\0'));
        }
        return HexFormat.of().formatHex(digest.digest()).substring(0, KEY_LENGTH);
    }

    public static String sha256(Path file) throws IOException {
        MessageDigest digest = newDigest();
        try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    private static String commonDirectory(List<String> names) {
        String root = names.get(0).substring(0, names.get(0).lastIndexOf('/') + 1);
        for (String name : names) {
            while (!name.startsWith(root)) {
                root = root.substring(0, root.lastIndexOf('/', root.length() - 2) + 1);
            }
        }
        return root;
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("every Java has SHA-256", e);
        }
    }
}
