package jrun.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.os.Resource.Limit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessLimitsTest {
    @Test
    void onlyTheLimitsThatDifferFromOurOwnAreChanged() {
        String listing = ProcFiles.read("/proc/self/limits");
        assertThat(ProcessLimits.of(18, listing)).isEqualTo(new ProcessLimits(Optional.of(18), List.of()));

        String changed = listing.replaceAll("(Max open files +)\\S+ +\\S+", "$17 9")
                .replaceAll("(Max core file size +)\\S+ +\\S+", "$1513 unlimited");
        assertThat(ProcessLimits.of(18, changed).changed())
                .containsExactly(new Limit(Resource.CORE, 513, Resource.UNLIMITED), new Limit(Resource.NOFILE, 7, 9));
    }

    @Test
    void aLimitThatIsNotListedIsNotLifted() {
        assertThat(ProcessLimits.of(0, "").changed()).isEmpty();
    }

    @Test
    void aValueBeyondALongIsUnlimited() {
        assertThat(ProcessLimits.of(0, "Max file size 1 18446744073709551614 bytes")
                        .changed())
                .containsExactly(new Limit(Resource.FSIZE, 1, Resource.UNLIMITED));
    }

    @Test
    void aLimitAboveTheHostsHardOneIsLoweredWithANotice() {
        long hard = Resource.NOFILE.own().hard();
        List<String> notices = new ArrayList<>();

        assertThat(openFiles(7, hard + 1).withinOwn(notices::add)).isEqualTo(openFiles(7, hard));
        assertThat(notices).isEmpty();

        assertThat(openFiles(hard + 1, hard + 2).withinOwn(notices::add)).isEqualTo(openFiles(hard, hard));
        assertThat(notices).singleElement().asString().contains("open files is " + hard, "and not " + (hard + 1));
    }

    @Test
    void theAddressSpaceIsTheClientsInKibibytes() {
        assertThat(ProcessLimits.of(0, "Max address space 1048576 unlimited bytes")
                        .addressSpaceKibibytes())
                .hasValue(1024);
    }

    @ParameterizedTest
    @CsvSource({"000, rwxrwxrwx, rw-rw-rw-", "027, rwxr-x---, rw-r-----", "077, rwx------, rw-------"})
    void newFilesGetTheClientsUmaskAndOldOnesKeepTheirMode(
            String umask, String directoryMode, String fileMode, @TempDir Path root) throws IOException {
        ProcessLimits limits = ProcessLimits.of(Integer.parseInt(umask, 8), "");
        Path old = Files.setPosixFilePermissions(
                Files.createFile(root.resolve("old")), PosixFilePermissions.fromString("rw----r--"));

        limits.createDirectories(root.resolve("a/b"));
        limits.create(root.resolve("a/b/new")).close();
        limits.create(old).close();

        assertThat(modeOf(root.resolve("a"))).isEqualTo(directoryMode);
        assertThat(modeOf(root.resolve("a/b/new"))).isEqualTo(fileMode);
        assertThat(modeOf(old)).isEqualTo("rw----r--");
    }

    private static ProcessLimits openFiles(long soft, long hard) {
        return new ProcessLimits(Optional.empty(), List.of(new Limit(Resource.NOFILE, soft, hard)));
    }

    private static String modeOf(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
