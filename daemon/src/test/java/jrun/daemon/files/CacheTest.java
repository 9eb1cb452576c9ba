package jrun.daemon.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.protocol.spec.Bundle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheTest {
    private static final int PIECE_BYTES = 4;
    private static final List<String> NAMES = List.of("run me", "lib/dep.jar", "empty");

    @TempDir
    Path origin;

    @TempDir
    Path home;

    private final Set<String> fetched = new HashSet<>();
    private Bundle bundle;
    private Cache cache;

    @BeforeEach
    void makeBundle() throws IOException {
        Files.createDirectory(origin.resolve("lib"));
        Files.writeString(origin.resolve("run me"), "the program");
        Files.setPosixFilePermissions(origin.resolve("run me"), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(origin.resolve("lib/dep.jar"), "its library");
        Files.createFile(origin.resolve("empty"));
        bundle = Bundle.of(
                NAMES.stream().map(name -> origin.resolve(name).toString()).toList());
        cache = new Cache(Map.of("HOME", home.toString()));
    }

    @Test
    void fetchesOnceIntoAPrivateDirectory() throws IOException {
        Path copy = obtain();
        fetched.clear();

        assertThat(obtain()).isEqualTo(copy).isEqualTo(home.resolve(".cache/jrun/" + bundle.key()));
        assertThat(fetched).isEmpty();
        NAMES.forEach(name -> assertThat(copy.resolve(name)).hasSameBinaryContentAs(origin.resolve(name)));
        assertThat(modeOf(copy.getParent())).isEqualTo("rwx------");
        assertThat(modeOf(copy.resolve("run me"))).isEqualTo("rwx------");
        assertThat(modeOf(copy.resolve("empty"))).isEqualTo("rw-------");
    }

    @Test
    void fetchesAgainOnlyWhatIsDamaged() throws IOException {
        Path library = obtain().resolve("lib/dep.jar");
        Files.writeString(library, "its lib\0\0\0\0");
        fetched.clear();
        obtain();

        assertThat(fetched).containsExactly("lib/dep.jar");
        assertThat(library).hasContent("its library");
    }

    @ParameterizedTest
    @ValueSource(strings = {"the", "THE PROGRAM", "the longer program"})
    void aFileThatChangesOnTheWayIsRefusedAndLeavesNothing(String changed) throws IOException {
        Files.writeString(origin.resolve("run me"), changed);

        assertThatThrownBy(this::obtain).hasMessage("run me changed while it was being sent");
        assertThat(home.resolve(".cache/jrun/" + bundle.key())).isEmptyDirectory();
    }

    @Test
    void prunesWhatIsLongUnusedAndFollowsNoLink() throws IOException {
        Path used = obtain();
        Path stale = Files.createDirectory(used.resolveSibling("stale"));
        Path recent = Files.createDirectory(used.resolveSibling("recent"));
        Files.createSymbolicLink(stale.resolve("link"), origin);
        age(used, Cache.UNUSED_FOR.plusDays(1));
        age(stale, Cache.UNUSED_FOR.plusDays(1));
        age(recent, Cache.UNUSED_FOR.minusDays(1));
        obtain();

        assertThat(stale).doesNotExist();
        assertThat(List.of(recent, used.resolve("run me"), origin.resolve("run me")))
                .allMatch(Files::exists);
    }

    @Test
    void followsXdgCacheHome() throws IOException {
        cache = new Cache(Map.of("HOME", home.toString(), "XDG_CACHE_HOME", home + "/xdg"));

        assertThat(obtain().getParent()).isEqualTo(home.resolve("xdg/jrun"));
    }

    @Test
    void ignoresARelativeXdgCacheHome() throws IOException {
        cache = new Cache(Map.of("HOME", home.toString(), "XDG_CACHE_HOME", (home + "/xdg").substring(1)));

        assertThat(obtain().getParent()).isEqualTo(home.resolve(".cache/jrun"));
    }

    private Path obtain() throws IOException {
        return Path.of(cache.obtain(bundle, (file, offset) -> {
            fetched.add(NAMES.get(file));
            byte[] all = Files.readAllBytes(origin.resolve(NAMES.get(file)));
            return Arrays.copyOfRange(all, (int) offset, Math.min(all.length, (int) offset + PIECE_BYTES));
        }));
    }

    private static void age(Path path, Duration age) throws IOException {
        Files.setLastModifiedTime(path, FileTime.from(Instant.now().minus(age)));
    }

    private static String modeOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    @Test
    void whatAJobIsUsingIsNotPrunedUntilItIsReleased() throws IOException {
        Path used = obtain();
        Cache holder = cache;
        cache = new Cache(Map.of("HOME", home.toString()));
        bundle = Bundle.of(List.of(origin.resolve("run me").toString()));
        age(used, Cache.UNUSED_FOR.plusDays(1));

        obtain();
        assertThat(used).exists();
        holder.release();
        obtain();
        assertThat(used).doesNotExist();
    }
}
