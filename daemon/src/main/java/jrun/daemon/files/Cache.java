package jrun.daemon.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.daemon.os.OsText;
import jrun.daemon.os.Self;
import jrun.daemon.os.Trouble;
import jrun.net.Entropy;

/**
 * The user's private store of shipped bundles on a node, one directory per {@link Bundle#key}. A file appears under
 * its name only when it is whole and checked, and is checked again before each use, so concurrent jobs need no lock.
 * {@code bootstrap.bash} keeps jrun's own files here by the same rules.
 */
public final class Cache {
    static final Duration UNUSED_FOR = Duration.ofDays(30);

    private static final String PRIVATE = "rwx------";
    private static final String PARTIAL = "partial-";

    private final Map<String, String> environment;

    public Cache(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Returns the bundle's directory, having fetched each file that is missing or damaged. */
    String obtain(Bundle bundle, Source source) throws IOException {
        String directory = OsText.resolve(root(), bundle.key());
        Files.createDirectories(OsText.path(directory));
        Files.setLastModifiedTime(OsText.path(directory), FileTime.from(Instant.now()));
        for (int i = 0; i < bundle.entries().size(); i++) {
            Bundle.Entry entry = bundle.entries().get(i);
            Path file = OsText.path(OsText.resolve(directory, entry.name()));
            if (!Files.isRegularFile(file) || !Bundle.sha256(file).equals(entry.sha256())) {
                fetch(entry, i, source, file);
            }
        }
        prune();
        return directory;
    }

    /** Notes that jrun itself has put this file, as it is now, where it is. */
    void recordCopy(String file) throws IOException {
        Files.write(copyMarker(file), new byte[0]);
    }

    boolean isOwnCopy(String file) throws IOException {
        return Files.exists(copyMarker(file));
    }

    /** Prunes if the given directory is one of the cache's, as jrun's own is on a node that it was sent to. */
    public void pruneIfHolding(String directory) {
        if (directory.matches(".*/(jrun|\\.jrun-cache-\\d+)/[0-9a-f]{32}")) {
            prune();
        }
    }

    private Path copyMarker(String file) throws IOException {
        Path real = OsText.path(file).toRealPath();
        Bundle.Entry copy = new Bundle.Entry(OsText.name(real), Files.size(real), Bundle.sha256(real), false);
        return OsText.path(OsText.resolve(root(), "copy-" + new Bundle(List.of(copy)).key()));
    }

    private static void fetch(Bundle.Entry entry, int index, Source source, Path file) throws IOException {
        Path partial = file.resolveSibling(PARTIAL + Entropy.hex(8));
        Files.createDirectories(partial.getParent());
        try {
            try (OutputStream out = Files.newOutputStream(partial)) {
                long offset = 0;
                for (int count = 1; offset < entry.size() && count > 0; offset += count) {
                    byte[] piece = source.read(index, offset);
                    out.write(piece);
                    count = piece.length;
                }
            }
            if (!Bundle.sha256(partial).equals(entry.sha256())) {
                throw new IOException(entry.name() + " changed while it was being sent");
            }
            Files.setPosixFilePermissions(
                    partial, PosixFilePermissions.fromString(entry.executable() ? PRIVATE : "rw-------"));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private String root() throws IOException {
        List<String> candidates = new ArrayList<>();
        String xdg = environment.getOrDefault("XDG_CACHE_HOME", "");
        candidates.add(OsText.resolve("/", xdg.startsWith("/") ? xdg : environment.getOrDefault("HOME", "") + "/.cache")
                + "/jrun");
        candidates.add("/var/tmp/.jrun-cache-" + Self.userId());
        List<String> problems = new ArrayList<>();
        for (String candidate : candidates) {
            try {
                makePrivate(OsText.path(candidate));
                return candidate;
            } catch (IOException e) {
                problems.add(Trouble.describe(e));
            }
        }
        throw new IOException("there is no room for shipped files (" + String.join("; ", problems) + ")");
    }

    private static void makePrivate(Path directory) throws IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(PRIVATE)));
        if ((int) Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS) != Self.userId()) {
            throw new IOException(directory + " belongs to another user");
        }
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString(PRIVATE));
    }

    private void prune() {
        FileTime cutOff = FileTime.from(Instant.now().minus(UNUSED_FOR));
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(OsText.path(root()))) {
            for (Path entry : entries) {
                if (Files.getLastModifiedTime(entry, LinkOption.NOFOLLOW_LINKS).compareTo(cutOff) < 0) {
                    deleteTree(entry);
                }
            }
        } catch (IOException e) {
            // Another job is pruning too, or the next one will.
        }
    }

    private static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    deleteTree(child);
                }
            }
        }
        Files.delete(path);
    }

    /** Where a bundle's bytes come from. */
    interface Source {
        /** The next piece of one of its files; empty at the end. */
        byte[] read(int file, long offset) throws IOException;
    }
}
