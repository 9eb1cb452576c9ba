package jrun.testbed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Gate;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;

/** Others on the job's network and machines: scanners, eavesdroppers, and users who are not its owner. */
@SystemTest
class StrangersIT {
    private static final String HEAD = "10.128.0.4";
    private static final Pattern SECRET = Pattern.compile("\\b[0-9a-f]{64}\\b");

    /** The launcher and n1, as n2's parent, both have a port open while n2 is held back. */
    @Test
    void junkIdleConnectionsAndReplaysNeitherHarmNorDelayAJob(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        tapTheLinkOfN1(site);
        Gate gate = new Gate(site, "n2");
        Run job = site.jrun(gate.option() + " --connect-timeout 10m --oob-ports 50000 --radix 1 -H n1,n2 hostname")
                .start();
        Wait.until("n1's handshake", () -> size(site.file("up")) > 0 && size(site.file("down")) > 0);
        Wait.until(
                "n1's port",
                () -> !site.command("ss -Hltn", "sport = 50000")
                        .on(site.host("n1"))
                        .run()
                        .out()
                        .isEmpty());

        for (String address : List.of(HEAD, "10.128.128.1")) {
            site.command("java -jar programs.jar Intruder " + address + " 50000 up")
                    .fixture()
                    .start()
                    .awaitOut("done");
        }

        assertThat(List.of(job.launcher(), site.host("n1").daemon()))
                .allSatisfy(jvm -> assertThat(jvm.peakMegabytes()).isLessThan(200));
        gate.open();
        job.await().assertSuccess().assertLines("n1", "n2");
    }

    @Test
    void theSecretIsFreshAndInNoCommandLineEnvironmentFileTraceOrPacket(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        tapTheLinkOfN1(site);
        String java = site.script("java", "exec '" + Checkout.JAVA + "' \"$@\" 3< <(tee -a \"${0%/*}/told\" <&3)");
        String launch = "--trace all --oob-ports 50000 --java " + java + " -H n1";
        Run job = site.jrun(launch + " sh -c", "echo ready; exec sleep 1000")
                .start()
                .awaitOut("ready");
        String secret = secretsIn(site).get(0);

        site.write("secret", secret);

        site.hosts()
                .forEach(host -> site.shell("grep -rlsFf secret /proc/[0-9]*/{cmdline,environ} /tmp /dev/shm ~")
                        .on(host)
                        .run()
                        .assertLines());
        assertThat(job.signalGroup("INT").await().err()).doesNotContain(secret);
        String rawSecret = new String(HexFormat.of().parseHex(secret), ISO_8859_1);
        for (String direction : List.of("up", "down")) {
            assertThat(site.file(direction)).content(ISO_8859_1).isNotEmpty().doesNotContain(secret, rawSecret);
        }

        site.jrun("--java " + java + " -H n1 true").run().assertSuccess();
        assertThat(secretsIn(site)).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void anotherUserCanNeitherJoinAJobNorTouchItsFiles(Testbed testbed) {
        Site site = testbed.cluster();
        Host node = site.host("n1");
        Run job = site.shell("umask 0; exec jrun -H n1 bash -c 'export -p >variables; echo ready; exec sleep 1000'")
                .as("bashuser")
                .start()
                .awaitOut("ready");
        assertThat(site.newFiles(node)).isNotEmpty();

        site.shell("find /tmp/jrun-* /dev/shm/jrun-* -maxdepth 0 -readable -o -writable -o -executable | wc -l")
                .on(node)
                .as("dashuser")
                .run()
                .assertLines("0");
        String join = "source variables; java -cp \"$JRUN_CLASSPATH:programs.jar\" jrun.testbed.programs.Unclosed";
        Result other =
                site.shell(join).on(node).as("dashuser").allowingStackTrace().run();
        assertThat(other.assertLines().err()).contains("JobException");
        site.shell(join).on(node).as("bashuser").run().assertSuccess().assertLines("rank 0 of 1");

        job.signalGroup("INT").await().assertStatus(130);
    }

    @Test
    void aCacheThatAnotherUserPreparedIsNotUsed(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1 --hide " + Site.CLUSTER_CHECKOUT);
        String cache = "/run/cluster/home/bashuser/.cache/jrun";
        site.shell("install -d -m 777 -o dashuser " + cache).run().assertSuccess();

        Result result = site.jrun("-H n1 true").as("bashuser").run();

        assertThat(result.status()).isIn(0, 125);
        site.command("find " + cache + " -mindepth 1").run().assertSuccess().assertLines();
    }

    /** Sends what n1 dials on head's port 50000 through a recorder. */
    static void tapTheLinkOfN1(Site site) {
        Host node = site.host("n1");
        site.command("java -jar programs.jar Wiretap 7000 " + HEAD + " 50000")
                .on(node)
                .as("dashuser")
                .fixture()
                .start()
                .awaitOut("listening");
        site.command(
                        "nft",
                        "add table ip tap { chain out { type nat hook output priority 0;" + " meta skuid 0 ip daddr "
                                + HEAD + " tcp dport 50000 redirect to 7000; }; }")
                .on(node)
                .run()
                .assertSuccess();
    }

    private static List<String> secretsIn(Site site) {
        return SECRET.matcher(Io.read(site.file("told")))
                .results()
                .map(found -> found.group())
                .toList();
    }

    private static long size(Path file) {
        return file.toFile().length();
    }
}
