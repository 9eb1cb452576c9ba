package jrun.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import jrun.launcher.cli.Shell;
import jrun.launcher.cli.UsageException;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.Shipment;
import jrun.protocol.spec.Shipment.Kind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramsTest {
    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @Test
    void aJarTravelsWithWhatItsManifestNames() throws IOException, UsageException {
        jar("bin/app.jar", "Main-Class: App\nClass-Path: ../lib/a%20b.jar absent.jar http://x/y.jar");
        jar("lib/a b.jar", "Class-Path: mpi.jar ../bin/app.jar");
        jar("lib/mpi.jar", "", "mpi/MPI.class");
        for (String line : List.of("--wdir bin app.jar", "java -Xss1m -jar ./bin/app.jar")) {
            assertThat(shell.spec(line).shipments())
                    .containsExactly(ifMissing("bin/app.jar"), ifMissing("lib/a b.jar"), ifMissing("lib/mpi.jar"));
        }
        assertThat(program("bin/app.jar").executable()).isEqualTo(new Program.Jar("bin/app.jar", true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"app.jar", "java -jar app.jar", "-cp app.jar App"})
    void aLinkedJarsClassPathIsSeenFromWhereTheJarIs(String command) throws IOException, UsageException {
        jar("v2/bin/app-2.jar", "Main-Class: App\nClass-Path: ../lib.jar");
        jar("store/lib.jar", "Class-Path: more.jar");
        jar("v2/more.jar", "");
        Files.createSymbolicLink(directory.resolve("app.jar"), Path.of("v2/bin/app-2.jar"));
        Files.createSymbolicLink(directory.resolve("v2/lib.jar"), Path.of("../store/lib.jar"));

        assertThat(shell.spec("-H n1 " + command).shipments())
                .containsExactly(
                        ifMissing("app.jar", "v2/bin/app-2.jar"), ifMissing("v2/lib.jar"), ifMissing("v2/more.jar"));
    }

    @Test
    void hostsAreAskedForFilesByTheNameOfALinkedDirectory() throws IOException, UsageException {
        jar("mount/home/app.jar", "Main-Class: App\nClass-Path: lib.jar ../up.jar");
        jar("mount/home/lib.jar", "");
        jar("mount/up.jar", "");
        Files.createSymbolicLink(directory.resolve("home"), Path.of("mount/home"));

        assertThat(shell.spec("--preload-files home/../up.jar home/app.jar").shipments())
                .containsExactly(
                        ifMissing("home/app.jar", "mount/home/app.jar"),
                        ifMissing("home/lib.jar", "mount/home/lib.jar"),
                        ifMissing("mount/up.jar"),
                        new Shipment(file("mount/up.jar"), Kind.FILE));
    }

    @Test
    void aJarThatCannotRunIsRefused() throws IOException {
        jar("library.jar", "");
        shell.write("text.jar", "hello");
        assertThat(shell.failure("absent.jar").status()).isEqualTo(127);
        assertThat(shell.refusal("library.jar")).contains("no Main-Class", "-cp 'library.jar'");
        assertThat(shell.refusal("text.jar")).contains("cannot read 'text.jar' as a jar");
        assertThat(shell.refusal("-cp lib library.jar")).contains("manifest gives its class path");
        assertThat(shell.failure("Absent.java").status()).isEqualTo(127);
    }

    @Test
    void aClassPathsWildcardsAreExpandedAndItsJarsTravel() throws IOException, UsageException {
        jar("lib/b.jar", "");
        jar("lib/a.jar", "");
        JobSpec spec = shell.spec("-H n1 -J-Xss1m -Dk=v -cp classes:lib/* Main 1");
        assertThat(spec.shipments()).containsExactly(ifMissing("lib/a.jar"), ifMissing("lib/b.jar"));
        assertThat(spec.programs().get(0).executable())
                .isEqualTo(new Program.MainClass("Main", List.of("classes", file("lib/a.jar"), file("lib/b.jar"))));
        assertThat(spec.programs().get(0).jvmOptions()).containsExactly("-Xss1m", "-Dk=v");
    }

    @Test
    void preloading() throws UsageException {
        shell.write("tool", "").write("in/data", "").write("data", "");
        assertThat(shell.failure("-s ./tool").status()).isEqualTo(126);
        assertThat(directory.resolve("tool").toFile().setExecutable(true)).isTrue();
        JobSpec spec = shell.spec("-s --preload-files in/data --wdir /only/on/nodes ./tool");
        assertThat(spec.shipments())
                .containsExactly(new Shipment(file("tool"), Kind.BINARY), new Shipment(file("in/data"), Kind.FILE));
        assertThat(spec.programs().get(0).executable().name()).isEqualTo(file("tool"));
        assertThat(shell.refusal("--preload-files absent true")).isEqualTo("--preload-files 'absent': no such file");
        assertThat(shell.refusal("--preload-files data,in/data true")).contains("would overwrite");
    }

    @Test
    void variablesHaveTheirScopes() throws UsageException {
        shell.export("UCX_A=1", "UCX_B=2", "PATH=/bin");
        String line = "-genv G g -x 'UCX_*' -x UNSET -env G own -env E e -n 1 a : -x UCX_B=3 -envnone -n 1 b";
        List<Program> programs = shell.spec(line).programs();
        assertThat(programs.get(0).variables()).hasToString("{E=e, G=own, UCX_A=1, UCX_B=2}");
        assertThat(programs.get(1).variables()).hasToString("{G=g, UCX_A=1, UCX_B=3}");
        assertThat(programs).extracting(Program::inherited).containsExactly(Optional.empty(), Optional.of(List.of()));
        assertThat(shell.plan(line).warnings()).singleElement().asString().startsWith("-x UNSET: no such variable");
        assertThat(program("-genvlist A,B true").inherited()).contains(List.of("A", "B"));
        assertThat(program("--prefix /mpi true").variables())
                .hasToString("{LD_LIBRARY_PATH=/mpi/lib, PATH=/mpi/bin:/bin}");
    }

    @Test
    void theDirectoryGoesByTheNameThatTheShellShows() throws IOException, UsageException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), directory);
        assertThat(shell.export("PWD=/").spec("true").programs().get(0).directory())
                .isEqualTo(directory.toString());
        assertThat(shell.export("PWD=" + link)
                        .spec("-wd ./sub true")
                        .programs()
                        .get(0)
                        .directory())
                .isEqualTo(link + "/sub");
    }

    @Test
    void whoReadsStdin() throws UsageException {
        assertThat(shell.spec("-n 3 true").shared().stdinRanks()).containsExactly(0);
        assertThat(shell.spec("-n 3 --stdin 2 true").shared().stdinRanks()).containsExactly(2);
        assertThat(shell.spec("-n 3 --stdin all true").shared().stdinRanks()).containsExactly(0, 1, 2);
        assertThat(shell.spec("-n 3 --stdin none true").shared().stdinRanks()).isEmpty();
    }

    @Test
    void aDebuggerIsToldTheLoginThatTheUserGave() throws UsageException {
        shell.write("hosts", "ann@n1:1 port=2222\nn2:1");
        assertThat(shell.spec("--hostfile hosts --debug-ranks all -cp . Main").debug())
                .contains(new JobSpec.Debug("0-1", List.of("-p 2222 ann@n1", "n2")));
    }

    private Program program(String line) throws UsageException {
        return shell.spec(line).programs().get(0);
    }

    private String file(String name) {
        return directory.resolve(name).toString();
    }

    private Shipment ifMissing(String name) {
        return new Shipment(file(name), Kind.IF_MISSING);
    }

    private Shipment ifMissing(String name, String source) {
        return new Shipment(file(name), file(source), Kind.IF_MISSING);
    }

    private void jar(String name, String manifest, String... entries) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(directory.resolve(name)))) {
            jar.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            jar.write(("Manifest-Version: 1.0\n" + manifest + "\n").getBytes());
            for (String entry : entries) {
                jar.putNextEntry(new ZipEntry(entry));
            }
        }
    }
}
