package jrun.protocol.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
    @TempDir
    Path directory;

    @Test
    void namesAreRelativeToTheDeepestCommonDirectory() throws IOException {
        Bundle bundle = Bundle.of(List.of(file("app/main.jar", ""), file("app/../app-lib/x/dep.jar", "")));

        assertThat(bundle.entries())
                .extracting(Bundle.Entry::name)
                .containsExactly("app/main.jar", "app-lib/x/dep.jar");
    }

    @Test
    void anEntryHoldsTheSizeAndDigestOfItsFile() throws IOException {
        assertThat(Bundle.of(List.of(file("a/f", "abc"))).entries())
                .containsExactly(new Bundle.Entry(
                        "f", 3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", false));
    }

    @Test
    void theKeyFollowsContentNameAndModeButNotPlace() throws IOException {
        String key = keyOf(file("a/f", "one"));
        String program = file("e/f", "one");
        Files.setPosixFilePermissions(Path.of(program), PosixFilePermissions.fromString("rwx------"));

        assertThat(keyOf(file("b/f", "one"))).isEqualTo(key);
        assertThat(List.of(key, keyOf(file("c/f", "two")), keyOf(file("d/g", "one")), keyOf(program)))
                .doesNotHaveDuplicates();
    }

    @Test
    void programsTravelTogetherAndOtherFilesAlone() {
        Shipment app = new Shipment("/app.jar", Shipment.Kind.IF_MISSING);
        Shipment data = new Shipment("/data", Shipment.Kind.FILE);
        Shipment library = new Shipment("/lib.jar", Shipment.Kind.IF_MISSING);
        Shipment program = new Shipment("/a.out", Shipment.Kind.BINARY);

        assertThat(Bundle.group(List.of(app, data, library, program)))
                .containsExactly(List.of(data), List.of(app, library, program));
    }

    private static String keyOf(String file) throws IOException {
        return Bundle.of(List.of(file)).key();
    }

    private String file(String name, String content) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent().normalize());
        Files.writeString(file.normalize(), content);
        return file.toString();
    }
}
