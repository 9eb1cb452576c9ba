package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

@SystemTest
class TreeLaunchIT {
    private static final String CHAIN = "--tree-launch --radix 1 -H n1,n2,n3 ";

    @Test
    void eachDaemonLogsInToItsChild(Testbed testbed) {
        Site site = testbed.cluster("--nodes 3 --node-keys");
        Run run = site.jrun(CHAIN + "sh -c", "hostname; until [ -e go ]; do sleep 0.05; done")
                .start()
                .awaitOut("\n", 3);
        for (String host : List.of("n1", "n2")) {
            assertThat(site.host(host).daemon().family())
                    .filteredOn(process -> process.runs("ssh"))
                    .hasSize(1);
        }
        assertThat(run.launcher().family())
                .filteredOn(process -> process.runs("ssh"))
                .hasSize(1);
        site.write("go", "");
        run.await().assertSuccess();
    }

    @Test
    void theLauncherMakesTheLoginsThatDaemonsCannot(Testbed testbed) {
        Result result = testbed.cluster("--nodes 3").jrun(CHAIN + "hostname").run();
        result.assertFailure(0, "n1 could not log in to n2", "Permission denied")
                .assertLines("n1", "n2", "n3");
        assertThat(result.messages()).hasSize(1);
    }

    @Test
    void aFailureDeepInTheTreeIsReportedAsAtItsTop(Testbed testbed) {
        Site site = testbed.cluster("--nodes 3 --node-keys");
        site.script(
                "java",
                "[ \"$(hostname)\" != n3 ] || { echo 'no licence for this host' >&2; exit 9; }; exec java \"$@\"");
        String words = "--java " + site.directory() + "/java true";
        Result flat = site.jrun("--radix 1 -H n1,n2,n3 " + words).run().assertFailure(125, "n3", "no licence");
        assertThat(site.jrun(CHAIN + words).run().assertStatus(125).messages()).isEqualTo(flat.messages());
    }

    @Test
    void aJobOutlivesTheDaemonThatStartedTheOthers(Testbed testbed) {
        Site site = testbed.cluster("--nodes 3 --node-keys");
        Run run = site.jrun(
                        CHAIN + "--max-restarts 1 sh -c",
                        "echo $JRUN_RESTART_COUNT $(hostname); until [ -e go ]; do sleep 0.05; done")
                .start()
                .awaitOut("\n", 3);
        site.host("n1").daemon().signal("KILL");
        run.awaitOut("1 n2").awaitOut("1 n3");
        site.write("go", "");
        run.await().assertStatus(0);
    }

    @Test
    void theLauncherSendsAFileOnceForEachChild(Testbed testbed) {
        Site site = testbed.cluster("--nodes 3 --node-keys");
        String sum = site.shell("head -c 20000000 /dev/urandom >/var/tmp/data; md5sum </var/tmp/data")
                .run()
                .out()
                .strip();
        Run run = site.jrun(
                        CHAIN + "--preload-files /var/tmp/data sh -c",
                        "md5sum <data; until [ -e " + site.directory() + "/go ]; do sleep 0.05; done")
                .start();
        run.awaitOut("\n", 3);
        assertThat(run.launcher().bytesWritten()).isBetween(20_000_000L, 30_000_000L);
        site.write("go", "");
        run.await().assertSuccess().assertLines(sum, sum, sum);
        site.shell("rm /var/tmp/data").run().assertSuccess();
    }
}
