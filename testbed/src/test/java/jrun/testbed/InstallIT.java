package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked where an ordinary user can only read it, and reached through a symlink. */
@SystemTest
class InstallIT {
    @Test
    void itRunsTheMainJobAndMakesItsClassDataInTheUsersCache(Testbed testbed) throws IOException {
        Site site = install(testbed);
        String cache = site.directory() + "/cache";

        site.command("./jrun -np 2 examples.jar ring")
                .as("bashuser")
                .env("JRUN_CLASS_DATA", "")
                .env("XDG_CACHE_HOME", cache)
                .run()
                .assertSuccess()
                .assertLines("token went round 2 ranks");
        Wait.until("the archives", () -> site.head().processes().stream().noneMatch(InstallIT::makesClassData));

        site.command("./jrun -H n1,n2 examples.jar ring")
                .as("bashuser")
                .env("XDG_CACHE_HOME", cache)
                .env("JRUN_JAVA_OPTIONS", "-Xlog:class+load:file=launcher.log")
                .run()
                .assertSuccess()
                .assertLines("token went round 2 ranks");
        // The JDK's own archive lacks this class.
        assertThat(Files.readString(site.file("launcher.log"))).contains("EPollSelectorImpl source: shared objects");
    }

    @Test
    void aDamagedClassDataArchiveIsSkippedInSilence(Testbed testbed) throws IOException {
        Site site = install(testbed);
        String plant = """
                lib=$(echo "$PWD"/opt*/jrun-*/lib)
                place=$lib/class-data-$(stat -L --printf %s.%Y- "$lib/jrun.jar" "$(type -P java)")
                mkdir "${place%-}" && cd "${place%-}" && ln -s "$lib" lib
                seq 100000 | tee jrun.jsa >rank.jsa
                """;
        site.shell(plant).run().assertSuccess();

        site.command("./jrun -np 2 examples.jar ring").run().assertSuccess().assertLines("token went round 2 ranks");
        assertThat(site.command("./jrun -np 1 sh -c", "tr '\\0' ' ' </proc/$PPID/cmdline")
                        .run()
                        .out())
                .contains("SharedArchiveFile");
    }

    @Test
    void itHasItsManualsAndLicence(Testbed testbed) throws IOException {
        Site site = install(testbed);

        assertThat(site.shell("cd opt*/jrun-*; find LICENSE share -type f")
                        .run()
                        .lines())
                .containsExactlyInAnyOrder(
                        "LICENSE",
                        "share/man/man1/jrun.1",
                        "share/bash-completion/completions/jrun",
                        "share/zsh/site-functions/_jrun");
        assertThat(site.command("./jrun --version")
                        .as("dashuser")
                        .run()
                        .assertSuccess()
                        .out())
                .matches("jrun \\d+\\.\\d+\\.\\d+\nJava \\d+.*\n");
    }

    @Test
    void theSitesDefaultsAreBelowTheUsers(Testbed testbed) throws IOException {
        Site site = install(testbed);
        site.shell("printf '%s\\n' n1 n2 | sed 's/$/:1/' >hosts; printf '%s\\n'"
                        + " \"default-hostfile=$PWD/hosts\" tag-output=true"
                        + " >>opt*/jrun-*/etc/jrun.properties")
                .run()
                .assertSuccess();

        site.command("./jrun hostname")
                .as("bashuser")
                .run()
                .assertSuccess()
                .assertLines("[1,0]<stdout>: n1", "[1,1]<stdout>: n2");
        site.write("config/jrun/jrun.properties", "tag-output=false");
        site.command("./jrun hostname")
                .env("XDG_CONFIG_HOME", site.directory() + "/config")
                .run()
                .assertSuccess()
                .assertLines("n1", "n2");
    }

    @Test
    void aPinnedJavaIsForJrunAndNotForRanks(Testbed testbed) throws IOException {
        Site site = install(testbed);
        for (String whose : List.of("pinned", "users")) {
            site.script(
                    whose + "/bin/java",
                    "[[ $1 == -fullversion ]] || echo " + whose + "\nexec " + Checkout.JAVA + " \"$@\"");
        }
        site.shell("cd opt*/jrun-*/etc && ln -s \"$OLDPWD/pinned\" java").run().assertSuccess();

        site.command("./jrun -H n1 examples.jar ring")
                .env("JAVA_HOME", site.directory() + "/users")
                .run()
                .assertSuccess()
                .assertLines("pinned", "users", "token went round 1 ranks");
    }

    @Test
    void theModuleMakesJrunTheSitesMpirun(Testbed testbed) throws IOException {
        Requires.programs("modulecmd");
        Result result = install(testbed).shell("""
                        ln -s opt*/jrun-* root && sed "s,^set root .*,set root $PWD/root," root/etc/modulefile >module
                        eval "$(modulecmd bash load ./module)"
                        for name in mpirun mpiexec oshrun; do $name --version | sed 1q; done
                        mpirun -np 1 printenv JRUN_SIZE
                        """).run().assertSuccess();

        assertThat(result.lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("mpirun (jrun ").contains("Open MPI", "HYDRA"),
                        line -> assertThat(line).startsWith("mpiexec (jrun ").contains("Open MPI", "HYDRA"),
                        line -> assertThat(line)
                                .startsWith("oshrun (jrun ")
                                .contains("Open MPI")
                                .doesNotContain("HYDRA"),
                        line -> assertThat(line).isEqualTo("1"));
    }

    private static Site install(Testbed testbed) throws IOException {
        List<Path> archives;
        try (Stream<Path> built = Files.list(Checkout.ROOT.resolve("launcher/target"))) {
            archives = built.filter(file -> file.toString().endsWith(".tar.gz")).toList();
        }
        Requires.that(archives.size() == 1, "the archive, which a -Dquick build leaves out");
        Site site = testbed.cluster();
        Files.copy(archives.get(0), site.file("jrun.tar.gz"));
        site.shell("mkdir 'opt é' && tar -xzf *.gz -C opt* && chmod -R a-w opt* && ln -s opt*/jrun-*/bin/jrun .")
                .run()
                .assertSuccess();
        return site;
    }

    private static boolean makesClassData(Proc process) {
        return process.arguments().stream().anyMatch(word -> word.endsWith("/class-data.bash"));
    }

    /** The first equals, hashCode or toString of a record costs 50 ms, which is a tenth of a launch. */
    @ParameterizedTest
    @ValueSource(strings = {"-np 1", "--launcher fork -H a,b"})
    void aPlainLaunchLinksNoMethodOfARecord(String options, Testbed testbed) {
        Site site = testbed.thisMachine();
        site.jrun(options + " true")
                .env("JRUN_JAVA_OPTIONS", "-Xlog:class+load:file=classes-%p.log")
                .run()
                .assertSuccess();

        assertThat(site.shell("cat classes-*.log").run().out())
                .contains("jrun.launcher.client.PlainRun")
                .doesNotContain("java.lang.runtime.ObjectMethods");
    }

    @Test
    void aLaunchOnOneHostLoadsNothingThatOnlyOthersNeed(Testbed testbed) throws IOException {
        Site site = testbed.thisMachine();
        site.jrun("-np 2 echo said")
                .env("JRUN_JAVA_OPTIONS", "-Xlog:class+load:file=classes.log")
                .run()
                .assertSuccess()
                .assertLines("said", "said");

        assertThat(Files.readAllLines(site.file("classes.log")))
                .anyMatch(line -> line.contains("jrun.protocol.JobReport$Output "))
                .noneMatch(line -> line.contains("jrun.protocol.json."))
                .noneMatch(line -> line.contains("io.netty."))
                .noneMatch(line -> line.contains("ch.qos.logback."))
                .noneMatch(line -> line.contains("java.util.Comparator$$Lambda"));
    }
}
