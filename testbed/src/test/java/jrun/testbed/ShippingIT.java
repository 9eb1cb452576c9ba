package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that lack jrun, the application, or the working directory. */
@SystemTest
class ShippingIT {
    private static final String BARE_NODES = "--nodes 2 --slurm --hide " + Site.CLUSTER_CHECKOUT;
    private static final String CACHE = "/run/cluster/home/bashuser/.cache/jrun";

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void jrunSendsItselfToAPrivateCache(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed.privateCluster(BARE_NODES));

        stage.jrun("programs.jar Unclosed")
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 3", "rank 1 of 3", "rank 2 of 3");

        stage.site().shell("stat -c %a ~/.cache/jrun").run().assertLines("700");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dashuser", "tcshuser", "fishuser"})
    void throughAnyLoginShell(String user, Testbed testbed) {
        Requires.programs(user.replace("user", ""));

        testbed.cluster(BARE_NODES)
                .jrun("-H n1 hostname")
                .as(user)
                .run()
                .assertSuccess()
                .assertLines("n1");
    }

    @Test
    void concurrentJobsShareTheCacheAndADamagedEntryIsNotUsed(Testbed testbed) {
        Site site = testbed.privateCluster(BARE_NODES);
        Command job = site.jrun("-H n1,n2 hostname").as("bashuser");
        List<Run> racing = List.of(job.start(), job.start(), job.start());
        racing.forEach(run -> run.await().assertSuccess().assertLines("n1", "n2"));

        Result damaged = site.shell(
                        "find " + CACHE + " -type f -size +500k ! -name '*.jsa' -print -exec shred -x -n1 {} +")
                .run()
                .assertSuccess();

        assertThat(damaged.lines()).as("copies of jrun.jar").hasSize(1);
        job.run().assertSuccess().assertLines("n1", "n2");
    }

    @Test
    void oldEntriesArePruned(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell("""
                        cd /tmp; trap 'rm old new; ssh n1 rm /tmp/old /tmp/new' EXIT
                        ship() { echo $1 >$1; jrun -H n1 --preload-files $1 true; }
                        ship old && find ~/.cache/jrun -mindepth 1 -exec touch -d '2 years ago' {} + && ship new
                        grep -rhxE 'old|new' ~/.cache/jrun""").run().assertSuccess().assertLines("new");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void aJarThatTheNodesLackIsSentAndHomeStandsInForTheDirectory(Way way, Testbed testbed) {
        Result result = inHeadsOwnDirectory(way.stage(testbed), """
                cp "$OLDPWD/programs.jar" . && $JRUN programs.jar Unclosed""");

        result.assertFailure(0, "/tmp/own", "n[1-2]", "home").assertLines("rank 0 of 3", "rank 1 of 3", "rank 2 of 3");
    }

    @Test
    void aLinkedJarIsSentWithWhatItsManifestNames(Testbed testbed) {
        Result result = inHeadsOwnDirectory(Way.SSH.stage(testbed), """
                mkdir real && cp "$OLDPWD/programs.jar" real && echo 'Class-Path: programs.jar' >manifest
                jar -cfme real/thin.jar manifest jrun.testbed.programs.Unclosed && ln -s real/thin.jar app.jar
                $JRUN app.jar""");

        result.assertStatus(0).assertLines("rank 0 of 3", "rank 1 of 3", "rank 2 of 3");
    }

    @Test
    void binariesAndFilesArePreloaded(Testbed testbed) {
        Stage stage = Way.DEEP_TREE.stage(testbed);
        stage.site().script("sum", "sha256sum <data");

        Result result = inHeadsOwnDirectory(stage, """
                cp "$OLDPWD/sum" . && head -c 20M /dev/urandom >data && ./sum
                $JRUN --preload-binary --preload-files data ./sum""");

        assertThat(result.assertStatus(0).lines())
                .hasSize(1 + Stage.RANKS)
                .containsOnly(result.lines().get(0));
    }

    @Test
    void aMissingDirectoryThatTheUserAskedForIsAnError(Testbed testbed) {
        Result result = inHeadsOwnDirectory(Way.SSH.stage(testbed), "$JRUN --wdir /tmp/own pwd");

        result.assertFailure(2, "/tmp/own").assertLines();
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"export JAVA_HOME=$JDK", "export PATH=$JDK/bin:$PATH"})
    void whenTheLaunchersJavaIsMissingTheNodesOwnIsUsed(String setUp, Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell("mount --mkdir --bind \"$JDK\" jdk && mount -t tmpfs tmpfs \"$JDK\"")
                .env("JDK", Checkout.JAVA_HOME.toString())
                .on(site.host("n1"))
                .run()
                .assertSuccess();
        site.write("../../home/root/.bashrc", "JDK=" + site.directory() + "/jdk; " + setUp);

        site.jrun("-H n1 programs.jar Unclosed").run().assertSuccess().assertLines("rank 0 of 1");
    }

    private static Result inHeadsOwnDirectory(Stage stage, String script) {
        return stage.shell("mkdir /tmp/own && cd /tmp/own && trap 'rm -r /tmp/own' EXIT\n" + script)
                .run();
    }
}
