package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Gate;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** When a launch cannot work, its first run says why, and what would cure it. */
@SystemTest
class DiagnosesIT {
    /** What Java 11 says to a class of Java 17, and to a question about its version. */
    private static final String OLD_JAVA = """
            if [[ " $* " == *-version\\ * ]]; then
              echo 'openjdk version "11.0.22" 2024-01-16' >&2
              exit
            fi
            cat >&2 <<'END'
            Error: LinkageError occurred while loading main class jrun.daemon.DaemonMain
            \tjava.lang.UnsupportedClassVersionError: jrun/daemon/DaemonMain has been compiled by a more recent \
            version of the Java Runtime (class file version 61.0), this version of the Java Runtime only recognizes \
            class file versions up to 55.0
            END
            exit 1""";

    @Test
    void unknownHost(Testbed testbed) {
        Result result = testbed.cluster().jrun("-H n1,n99 hostname").run();

        result.assertFailure(125, "n99", "login", "Could not resolve hostname").assertLines();
        assertThat(cause(result)).containsAnyOf("unknown", "resolve");
    }

    @Test
    void unknownHostKey(Testbed testbed) {
        Result result = launchAfter("head", "rm /etc/ssh/ssh_known_hosts", testbed);

        result.assertFailure(125, "n[1-2]", "login", "Host key verification failed");
        assertThat(cause(result)).contains("host key");
    }

    @Test
    void changedHostKey(Testbed testbed) {
        Result result =
                launchAfter("head", "echo \"* $(</etc/ssh/authorized_keys)\" >/etc/ssh/ssh_known_hosts", testbed);

        result.assertFailure(125, "login", "Host key verification failed");
        assertThat(cause(result)).contains("host key");
    }

    @Test
    void authentication(Testbed testbed) {
        Result result = launchAfter("n2", ": >/etc/ssh/authorized_keys", testbed);

        result.assertFailure(125, "n2", "login", "Permission denied");
        assertThat(cause(result)).contains("authentication").doesNotContain("host key");
    }

    @Test
    void noSshd(Testbed testbed) {
        Result result = launchAfter(
                "n2",
                "nft 'add table inet t { chain c { type filter hook input priority 0;"
                        + " tcp dport 22 reject with tcp reset; }; }'",
                testbed);

        result.assertFailure(125, "n2", "login", "port 22: Connection refused");
        assertThat(result.err()).doesNotContain("--oob-");
    }

    @Test
    void noJava(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2 --hide /usr/lib/jvm --hide " + Checkout.JAVA_HOME);

        Result result = site.jrun("-H n1,n2 hostname").run();

        result.assertFailure(125, "n[1-2]", "Java");
        assertThat(cause(result)).containsPattern("(?i)no java").contains("--java");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void oldJava(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        String java = stage.site().script("jdk11/bin/java", OLD_JAVA);

        Result result = stage.jrun("--java " + java + " hostname").run();

        result.assertFailure(125, "n[1-2]", "Java");
        assertThat(cause(result)).containsPattern("\\b11\\b").contains("17", "--java");
    }

    @Test
    void aNodeWithAnotherReleaseIsSentTheLaunchers(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        site.shell("""
                        cp "$JAR" other.jar
                        echo 'Implementation-Version: 0.0.7' >manifest
                        jar --update --file other.jar --manifest manifest 2>/dev/null
                        mount --bind other.jar "$JAR" && mount --bind other.jar "$SAME_JAR"
                        """)
                .env("JAR", Site.CLUSTER_CHECKOUT + "/launcher/target/lib/jrun.jar")
                .env("SAME_JAR", Checkout.LIB + "/jrun.jar")
                .on(site.host("n2"))
                .run()
                .assertSuccess();

        site.jrun("-H n1,n2 sh -c", "echo $(hostname) $(echo $JRUN_CLASSPATH | grep -c /.cache/jrun/)")
                .run()
                .assertSuccess()
                .assertLines("n1 0", "n2 1");
    }

    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource({
        "nat,      SSH,   192.168.7.2, no route,  --oob-advertise",
        "refusing, SSH,   10.128.0.4,  refused,   --oob-tunnel",
        "one-way,  SSH,   10.128.0.4,  timed out, --oob-tunnel",
        "one-way,  SLURM, 10.128.0.4,  timed out, --oob-ports",
    })
    @Alone
    void theCallBackFails(String network, Way way, String address, String outcome, String cure, Testbed testbed) {
        Result result = way.stage(testbed.cluster(Testbed.USUAL_CLUSTER + " --network " + network))
                .jrun("--connect-timeout 1s --callback-timeout " + (outcome.equals("timed out") ? "8s" : "10m")
                        + " hostname")
                .run();

        result.assertFailure(125, "n[1-2]", "dial", "eth0", "10.128.128.1").assertLines();
        assertThat(result.err()).containsPattern(Pattern.quote(address) + ":\\d+.*" + outcome + ".*\\d+ ms");
        assertThat(cause(result)).contains(cure);
        if (way == Way.SLURM) {
            assertThat(result.err()).doesNotContain("--oob-tunnel");
        }
    }

    @Test
    @Alone
    void everyAddressThatWasTriedIsListed(Testbed testbed) {
        Result result = testbed.cluster(Testbed.USUAL_CLUSTER + " --network decoys")
                .jrun("--connect-timeout 1s --callback-timeout 7s --oob-exclude eth1 -H n1 hostname")
                .run();

        assertThat(result.assertFailure(125, "n1").err())
                .containsPattern("10\\.128\\.1\\.3:\\d+ from 10\\.128\\.128\\.1.*timed out")
                .containsPattern("10\\.128\\.2\\.1:\\d+ from 10\\.128\\.128\\.1.*refused")
                .containsPattern("10\\.128\\.3\\.2:\\d+ from 10\\.128\\.128\\.1.*silent");
    }

    @Test
    void wrongPeer(Testbed testbed) {
        Result result = testbed.cluster(Testbed.USUAL_CLUSTER + " --network strangers")
                .jrun("--oob-include docker0 -H n1 hostname")
                .run();

        result.assertFailure(125, "n1", "handshake", "172.17.0.1", "wrong peer");
        assertThat(cause(result)).contains("--oob-");
    }

    @Test
    void aDeadDaemonLeavesNothingForItsCarrierToWaitFor(Testbed testbed) {
        Site site = testbed.cluster();
        // Like srun, it ends only when nothing holds its output open.
        site.script("agent", "shift; \"$@\" 2>&1 | cat");
        site.script("java", "exit 3");

        site.jrun("--launch-agent ./agent --java ./java --callback-timeout 10m -H n1 true")
                .run()
                .assertFailure(125, "n1", "Java start");
    }

    @Test
    @Alone
    void srunWaitsForResources(Testbed testbed) {
        Stage stage = Way.SLURM.stage(testbed.privateCluster("--nodes 2 --slurm"));
        stage.site().shell("scontrol suspend $SLURM_JOB_ID").run().assertSuccess();

        Result result = stage.jrun("--callback-timeout 4s hostname").run();

        result.assertFailure(125, "n[1-2]", "srun");
        assertThat(cause(result)).contains("resources");
    }

    @Test
    void aLoginThatHangsIsGivenUp(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.write("../../home/root/.bashrc", "echo 'Accept the usage policy?'; cat >/dev/null\n");

        site.jrun("--callback-timeout 3s -H n1 hostname").run().assertFailure(125, "n1", "login", "--callback-timeout");
    }

    @Test
    void aSlowLaunchSaysWhomItIsWaitingFor(Testbed testbed) {
        Site site = testbed.cluster();
        Gate gate = new Gate(site, "n2");
        Run job = site.jrun(gate.option() + " -H n1,n2 hostname").start();

        Wait.until(
                "a notice that names n2", () -> job.err().matches("(?s).*jrun: waiting \\d+s for .*n(2|\\[1-2]).*\n"));
        gate.open();

        assertThat(job.await().assertSuccess().assertLines("n1", "n2").err()).doesNotContain("\r", "\033");
    }

    @Test
    void onATerminalThatIsAProgressLineWhichGoesAway(Testbed testbed) {
        Site site = testbed.cluster();
        Gate gate = new Gate(site, "n2");
        Run terminal = site.terminal().type("jrun " + gate.option() + " -H n2 echo started; exit\n");

        terminal.awaitOut("waiting");
        gate.open();

        assertThat(terminal.await().assertStatus(0).out()).containsPattern("waiting[^\n]*n2[^\n]*\r[^\n]*started");
    }

    private static Result launchAfter(String host, String damage, Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        site.shell(damage).on(site.host(host)).run().assertSuccess();
        return site.jrun("-H n1,n2 hostname").run();
    }

    /** The report's headline and conclusion, as against the evidence between them. */
    private static String cause(Result result) {
        assertThat(result.err()).containsOnlyOnce("cause:");
        return result.messages().get(0) + "\n"
                + result.err().substring(result.err().indexOf("cause:"));
    }
}
