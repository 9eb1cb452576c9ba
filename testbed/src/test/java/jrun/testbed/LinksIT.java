package jrun.testbed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Cut;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** jrun's own links on real networks that fail. */
@SystemTest
class LinksIT {
    /** Far beyond a test's deadline, so a job that waited for it would fail. */
    private static final String PATIENT = "--heartbeat-timeout 10m ";

    private static final String CHAIN = PATIENT + "--radix 1 -H n1,n2 --stdin all ";
    private static final String ECHO = "echo up; while read -r line; do echo $(hostname) $line; done";

    @ParameterizedTest
    @ValueSource(strings = {"", "--encrypt"})
    void resetsUnderAFloodLoseAndRepeatNothing(String options, Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        // The last rank's input and output both pass through n1.
        Run job = site.shell("""
                        mkfifo copy; cksum <copy >sent &
                        until [ -e enough ]; do seq 100000; done | tee copy |
                          jrun $OPTIONS --radix 1 -H n1,n2 --stdin 1 sh -c 'touch up$JRUN_RANK; cat' |
                          cksum >received && wait && cmp sent received""").env("OPTIONS", PATIENT + options).start();
        site.awaitFile("up1");

        for (int i = 0; i < 20; i++) {
            Host host = site.host("n" + (1 + i % 2));
            Wait.until(
                    "a connection to reset", () -> !links(site, host, "--kill").isEmpty());
        }

        site.write("enough", "");
        job.await().assertSuccess();
    }

    @Test
    void anOutageHeals(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        Run job = site.jrun(CHAIN + "--trace oob sh -c", ECHO).start().awaitOut("up", 2);

        Cut cut = new Cut(site, site.host("n1"));
        job.type("meanwhile\n").awaitErr("peer 1 is silent");
        cut.mend();

        job.closeStdin().await().assertStatus(0).assertLines("up", "up", "n1 meanwhile", "n2 meanwhile");
    }

    @Test
    void anotherInterfaceTakesOverFromOneThatIsLost(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2 --network partial-ipv6");
        Run job = site.jrun(PATIENT + "-H n2 sh -c", ECHO).start().awaitOut("up");

        boolean overIpv6 = links(site, site.host("n2"), "").contains("[");
        drop(site, "n2", "meta nfproto " + (overIpv6 ? "ipv6" : "ipv4") + " tcp dport != 22");

        job.type("later\n").closeStdin().await().assertSuccess().assertLines("up", "n2 later");
    }

    @Test
    void aFirewallThatRejectsForAWhileIsNotTakenForADeadLauncher(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        Run job = site.jrun(PATIENT + "--trace oob -H n1 sh -c", ECHO).start().awaitOut("up");

        filter(site, "head", "tcp sport != 22 reject with tcp reset");
        Wait.until("some refusals", () -> Result.occurrences(job.err(), "refused after") >= 3);
        site.command("nft delete table inet test").run().assertSuccess();

        job.type("later\n").closeStdin().await().assertStatus(0).assertLines("up", "n1 later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nobody", "daemon", "launcher"})
    void sshMayGoAndADeathIsStillNoticedAtOnce(String victim, Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun(PATIENT + "-H n1 sh -c", "echo up; while read -r line; do echo $line; done; exit 0")
                .start()
                .awaitOut("up");

        job.process("ssh").signal("KILL");
        Wait.until("ssh to be gone", () -> job.find("ssh").isEmpty());
        job.type("later\n").awaitOut("later");

        switch (victim) {
            case "daemon" -> {
                killWithNothingUnread(site, site.host("n1"), job.launcher());
                job.await().assertFailure(125, "lost the daemon on n1");
            }
            case "launcher" -> {
                job.launcher().signal("KILL");
                job.await().assertStatus(137);
            }
            default -> job.closeStdin().await().assertSuccess();
        }
    }

    @Test
    void srunOutlivesAResetOfItsOwnConnection(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2 --slurm");
        site.allocate("--nodes=2");
        Run job = site.jrun(PATIENT + "--stdin all sh -c", "printenv SLURM_PTY_PORT; " + ECHO)
                .start()
                .awaitOut("up", 2);

        assertThat(links(site, site.host("n1"), "--kill").lines()).hasSizeGreaterThan(1);
        job.type("later\n").awaitOut("later", 2);
        Wait.throughout("the step to last", Duration.ofSeconds(2), job::isRunning);

        job.closeStdin().await().assertSuccess().assertLines("up", "up", "n1 later", "n2 later");
    }

    @Test
    void aPathThatCarriesLargePacketsIsFoundAmongOthers(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell("""
                        ip link set eth0 gso_max_size 1500 gso_max_segs 1
                        for k in 5 6; do ip address add 10.128.0.$k/16 dev eth0; done""").run().assertSuccess();
        Run job = site.jrun("--heartbeat-timeout 1m -H n1 wc -c").start();
        site.host("n1").rank(0);

        String good = links(site, site.host("n1"), "").contains("10.128.0.6") ? "5" : "6";
        drop(site, "n1", "ip saddr != 10.128.0." + good + " meta length > 1400");

        job.type("x".repeat(20_000)).closeStdin().await().assertSuccess().assertLines("20000");
    }

    @Test
    void aJobThatWantsEncryptionIsRefusedByAPoolWithout(Testbed testbed) {
        Site site = testbed.thisMachine();

        site.jrun("--pool -- env JRUN_OPT_ENCRYPT=true jrun -np 1 echo ran")
                .run()
                .assertFailure(2, "--encrypt", "pool")
                .assertLines();
        site.jrun("--encrypt --pool -- jrun --encrypt -np 1 echo ran")
                .run()
                .assertSuccess()
                .assertLines("ran");
    }

    @Test
    void aCallBackIsTriedAgain(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        drop(site, "head", "tcp sport != 22");
        Run job = site.jrun("--connect-timeout 1s --callback-timeout 10m --trace oob -H n1 hostname")
                .start();

        job.awaitErr("timed out after");
        site.command("nft delete table inet test").run().assertSuccess();

        job.await().assertStatus(0).assertLines("n1");
    }

    @Test
    void aDaemonThatLosesOnlyItsPathToItsParentIsAdopted(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 2");
        Run job = site.jrun("--heartbeat-timeout 10s --radix 1 -H n1,n2 --stdin all sh -c", ECHO)
                .start()
                .awaitOut("up", 2);

        drop(site, "n1", "ip saddr 10.128.128.2");

        job.type("later\n").closeStdin().await().assertSuccess().assertLines("up", "up", "n1 later", "n2 later");
    }

    @ParameterizedTest(name = "{1}, with losses at {0}")
    @CsvSource({
        "n1,   --doctor --connect-timeout 2s -H n1",
        "head, --doctor --connect-timeout 2s -H n1",
        "n1,   --heartbeat-timeout 6s -H n1 true",
        "head, --heartbeat-timeout 6s -H n1 seq 10000"
    })
    @Alone
    void aPathThatLosesLargePacketsIsNamed(String lossyHost, String words, Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        // Otherwise the kernel passes on many packets as one.
        for (Host host : site.hosts()) {
            site.command("ip link set eth0 gso_max_size 1500 gso_max_segs 1")
                    .on(host)
                    .run()
                    .assertSuccess();
        }
        drop(site, lossyHost, "tcp " + (lossyHost.equals("head") ? "sport" : "dport") + " != 22 meta length > 1400");

        site.jrun(words).env("LARGE", "x".repeat(3000)).run().assertFailure(125, "n1", "large", "MTU of eth0 is 1500");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theEnvironmentCrossesTheNetworkInClearOnlyWithoutEncryption(boolean encrypt, Testbed testbed)
            throws Exception {
        Site site = testbed.cluster();
        Run tap = site.command("java -cp programs.jar jrun.testbed.programs.Wiretap 50001 127.0.0.1 50000")
                .start()
                .awaitOut("listening");

        site.jrun("--encrypt=" + encrypt + " --oob-ports 50000 --oob-include lo --oob-advertise 10.128.0.4:50001"
                        + " -H n1 printenv TOKEN")
                .env("TOKEN", "a-token-of-the-user")
                .run()
                .assertSuccess()
                .assertLines("a-token-of-the-user");

        tap.await();
        for (String direction : List.of("down", "up")) {
            String seen = Files.readString(site.file(direction), ISO_8859_1);
            assertThat(seen.contains("a-token-of-the-user")).as(direction).isEqualTo(!encrypt);
        }
    }

    @Test
    void encryptionAlsoWorksUnderSlurmAndBetweenDaemons(Testbed testbed) {
        Way.SLURM
                .stage(testbed)
                .jrun("--encrypt --radix 1 examples.jar ring")
                .run()
                .assertSuccess();
    }

    /**
     * If even a heartbeat lies unread when a daemon dies, its kernel resets the link, as a firewall might. So the
     * launcher is kept from sending any.
     */
    private static void killWithNothingUnread(Site site, Host host, Proc launcher) {
        launcher.signal("STOP");
        Wait.until(
                "the daemon to have read all",
                () -> launcher.isStopped() && links(site, host, "").lines().allMatch(link -> link.startsWith("0 ")));
        host.daemon().signal("KILL");
        Wait.until("its link to close", () -> links(site, host, "").isEmpty());
        launcher.signal("CONT");
    }

    private static String links(Site site, Host host, String option) {
        return site.command("ss -Htn " + option + " state established sport != :22")
                .on(host)
                .run()
                .out();
    }

    private static void drop(Site site, String host, String match) {
        filter(site, host, match + " drop");
    }

    private static void filter(Site site, String host, String rule) {
        site.command(
                        "nft",
                        "add table inet test { chain input { type filter hook input priority 0; iif eth0 " + rule
                                + "; }; }")
                .on(site.host(host))
                .run()
                .assertSuccess();
    }
}
