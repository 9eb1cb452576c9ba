package jrun.daemon.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import jrun.net.Entropy;
import jrun.os.ErrorText;
import jrun.os.OsText;
import jrun.os.Self;
import jrun.protocol.Answers;
import jrun.protocol.spec.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The user's private store of shipped bundles on a node, one directory per {@link Bundle#key}. A file appears under
 * its name only when it is whole and checked, and is checked again before each use, so concurrent jobs need no lock.
 * {@code bootstrap.bash} keeps jrun's own files here by the same rules.
 */
public final class Cache {
    static final Duration UNUSED_FOR = Duration.ofDays(30);

    private static final Logger LOG = LoggerFactory.getLogger("jrun.launch");
    private static final String PRIVATE = "rwx------";
    private static final String PARTIAL = "partial-";

    private final Map<String, String> environment;
    private final Queue<Path> leased = new ConcurrentLinkedQueue<>();

    public Cache(Map<String, String> environment) {
        this.environment = environment;
    }

    /**
     * Returns the bundle's directory, having fetched each file that is missing or damaged. It stays until
     * {@link #release}.
     */
    String obtain(Bundle bundle, Source source) throws IOException {
        List<String> problems = new ArrayList<>();
        for (String root : rootsFor(bundle.key())) {
            try {
                return obtainIn(root, bundle, source);
            } catch (SourceException | Answers.NoAnswerException e) {
                throw e;
            } catch (IOException e) {
                LOG.debug("cannot keep files in {}: {}", root, e.toString());
                problems.add(
                        e instanceof FileSystemException ? ErrorText.describe(e) : root + ": " + ErrorText.describe(e));
            }
        }
        throw new IOException("there is no room for shipped files (" + String.join("; ", problems) + ")");
    }

    /** Gives up the directories that {@link #obtain} has returned. It may block. */
    public void release() {
        for (Path directory = leased.poll(); directory != null; directory = leased.poll()) {
            Leases.giveUp(directory);
        }
    }

    private String obtainIn(String root, Bundle bundle, Source source) throws IOException {
        makePrivate(OsText.path(root));
        String directory = OsText.resolve(root, bundle.key());
        Files.createDirectories(OsText.path(directory));
        Files.setLastModifiedTime(OsText.path(directory), FileTime.from(Instant.now()));
        Path real = OsText.path(directory).toRealPath();
        Leases.take(real);
        leased.add(real);
        prune(OsText.path(root));
        for (int i = 0; i < bundle.entries().size(); i++) {
            Bundle.Entry entry = bundle.entries().get(i);
            Path file = OsText.path(OsText.resolve(directory, entry.name()));
            if (!entry.matches(file)) {
                fetch(entry, i, source, file);
            }
        }
        return directory;
    }

    /** Records that jrun itself has put this file, as it is now, where it is. */
    void recordCopy(String file) throws IOException {
        String marker = copyMarker(file);
        for (String root : roots()) {
            try {
                makePrivate(OsText.path(root));
                Files.write(OsText.path(OsText.resolve(root, marker)), new byte[0]);
                return;
            } catch (IOException e) {
                LOG.debug("cannot write a marker in {}: {}", root, e.toString());
            }
        }
    }

    boolean isOwnCopy(String file) throws IOException {
        String marker = copyMarker(file);
        return holds(rootsFor(marker).get(0), marker);
    }

    /**
     * If the directory is one of a cache's, as jrun's own is on a node that it was sent to, keeps it for as long as
     * this process lives, and prunes that cache.
     */
    public static void keepIfCached(String directory) {
        if (directory.matches(".*/[0-9a-f]{32}")) {
            Leases.take(OsText.path(directory));
        }
        if (directory.matches(".*/(jrun|\\.jrun-cache-\\d+)/[0-9a-f]{32}")) {
            prune(Objects.requireNonNull(OsText.path(directory).getParent()));
        }
    }

    private static String copyMarker(String file) throws IOException {
        Path real = OsText.path(file).toRealPath();
        Bundle.Entry copy = new Bundle.Entry(OsText.name(real), Files.size(real), Bundle.sha256(real), false);
        return "copy-" + new Bundle(List.of(copy)).key();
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
                throw new SourceException(entry.name() + " changed while it was being sent");
            }
            Files.setPosixFilePermissions(
                    partial, PosixFilePermissions.fromString(entry.executable() ? PRIVATE : "rw-------"));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** The places for a cache, the best first. */
    private List<String> roots() throws IOException {
        List<String> roots = new ArrayList<>();
        String xdg = environment.getOrDefault("XDG_CACHE_HOME", "");
        roots.add(OsText.resolve("/", xdg.startsWith("/") ? xdg : environment.getOrDefault("HOME", "") + "/.cache")
                + "/jrun");
        for (String parent : List.of("/var/tmp", environment.getOrDefault("TMPDIR", ""), "/tmp", "/dev/shm")) {
            if (parent.startsWith("/")) {
                roots.add(OsText.resolve(parent, ".jrun-cache-" + Self.userId()));
            }
        }
        return roots;
    }

    /** The same, but those that have this entry already come first. */
    private List<String> rootsFor(String entry) throws IOException {
        List<String> roots = roots();
        Set<String> ordered = new LinkedHashSet<>();
        for (String root : roots) {
            if (holds(root, entry)) {
                ordered.add(root);
            }
        }
        ordered.addAll(roots);
        return List.copyOf(ordered);
    }

    private static boolean holds(String root, String entry) throws IOException {
        return Files.exists(OsText.path(OsText.resolve(root, entry))) && isOwn(OsText.path(root));
    }

    private static boolean isOwn(Path directory) throws IOException {
        return (int) Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS) == Self.userId();
    }

    private static void makePrivate(Path directory) throws IOException {
        Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(PRIVATE)));
        if (!isOwn(directory)) {
            throw new IOException(directory + " belongs to another user");
        }
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString(PRIVATE));
    }

    private static void prune(Path root) {
        FileTime cutOff = FileTime.from(Instant.now().minus(UNUSED_FOR));
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.toRealPath())) {
            for (Path entry : entries) {
                if (!entry.toString().endsWith(Leases.SUFFIX)
                        && Files.getLastModifiedTime(entry, LinkOption.NOFOLLOW_LINKS)
                                        .compareTo(cutOff)
                                < 0
                        && !Leases.isInUse(entry)) {
                    deleteTree(entry);
                    Files.deleteIfExists(Leases.lockFile(entry));
                }
            }
        } catch (IOException e) {
            LOG.debug("cannot prune {}, perhaps because another job is at it: {}", root, e.toString());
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

    /** The files cannot be had, so that another place for them would not help. */
    private static final class SourceException extends IOException {
        private static final long serialVersionUID = 1L;

        SourceException(String message) {
            super(message);
        }
    }
}
