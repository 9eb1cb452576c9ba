package jrun.os;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import jrun.os.Resource.Limit;
import org.jspecify.annotations.Nullable;

/**
 * The umask and limits of a pool's client. Its ranks are not its children, so they cannot inherit them.
 *
 * @param changed the limits that are not the pool's. The others stay each host's own, as in a plain run: a login node's
 *     limits on locked memory or CPU time would break a job on a compute node.
 */
public record ProcessLimits(Optional<Integer> umask, List<Limit> changed) {
    public static final ProcessLimits INHERITED = new ProcessLimits(Optional.empty(), List.of());

    private static final int FILE_MODE = 0b110_110_110;
    private static final int DIRECTORY_MODE = 0b111_111_111;

    /** From a listing in the form of {@code /proc/PID/limits}. A limit that it lacks is not changed. */
    public static ProcessLimits of(int umask, String listing) {
        List<Limit> changed = new ArrayList<>();
        for (Resource resource : Resource.values()) {
            Limit own = resource.own();
            Limit theirs = resource.in(listing, own);
            if (theirs.soft() != own.soft() || theirs.hard() != own.hard()) {
                changed.add(theirs);
            }
        }
        return new ProcessLimits(Optional.of(umask), List.copyOf(changed));
    }

    /** As far as this process may grant them. {@code notices} hears of each that falls short. */
    public ProcessLimits withinOwn(Consumer<String> notices) {
        List<Limit> granted = new ArrayList<>();
        for (Limit limit : changed) {
            long most = limit.resource().own().hard();
            granted.add(new Limit(limit.resource(), Math.min(limit.soft(), most), Math.min(limit.hard(), most)));
            if (limit.soft() > most) {
                notices.accept("the limit on " + limit.resource().label() + " is " + most
                        + ", which is this host's hard limit, and not " + Resource.format(limit.soft()));
            }
        }
        return new ProcessLimits(umask, granted);
    }

    /** The limit on a child's address space as {@code ulimit -v} shows it, if it has one. */
    public OptionalLong addressSpaceKibibytes() {
        long bytes = Resource.AS.own().soft();
        for (Limit limit : changed) {
            bytes = limit.resource() == Resource.AS ? limit.soft() : bytes;
        }
        return bytes == Resource.UNLIMITED ? OptionalLong.empty() : OptionalLong.of(bytes >> 10);
    }

    /** Opens a file as a shell's {@code >} would under this umask. */
    public FileChannel create(Path file) throws IOException {
        boolean isNew = Files.notExists(file);
        FileChannel channel = FileChannel.open(file, Set.of(CREATE, WRITE, TRUNCATE_EXISTING), permissions(FILE_MODE));
        if (isNew) {
            undoOwnUmask(file, FILE_MODE);
        }
        return channel;
    }

    /** As {@code mkdir -p} would under this umask. */
    public void createDirectories(@Nullable Path directory) throws IOException {
        if (directory != null && !Files.isDirectory(directory)) {
            createDirectories(directory.getParent());
            Files.createDirectories(directory, permissions(DIRECTORY_MODE));
            undoOwnUmask(directory, DIRECTORY_MODE);
        }
    }

    private FileAttribute<?> permissions(int mode) {
        StringBuilder letters = new StringBuilder("rwxrwxrwx");
        for (int i = 0; i < letters.length(); i++) {
            if ((mode & ~umask.orElse(0) & (0b100_000_000 >> i)) == 0) {
                letters.setCharAt(i, '-');
            }
        }
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(letters.toString()));
    }

    /** The kernel has also applied this process's umask, which may be the stricter. */
    private void undoOwnUmask(Path made, int mode) throws IOException {
        int lost = umask.isEmpty() ? 0 : mode & ~umask.get() & Self.umask();
        if (lost != 0) {
            Files.setAttribute(made, "unix:mode", (int) Files.getAttribute(made, "unix:mode") | lost);
        }
    }
}
