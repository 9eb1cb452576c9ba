package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The TCP link between a rank on n1 and one on n2, while jrun's own links, which lead to head, are well. */
@SystemTest
class MpiLinksIT {
    private static final String N1 = "10.128.128.1";
    private static final String N2 = "10.128.128.2";
    private static final String IMPATIENT = "--heartbeat-timeout 3s";

    @ParameterizedTest(name = "encrypted: {0}")
    @ValueSource(booleans = {false, true})
    void resetsAreInvisibleAndOnlyEncryptionHidesTheMessages(boolean encrypted, Testbed testbed) {
        Requires.programs("ss");
        Traffic traffic = new Traffic(testbed);
        // The program's marker, in each of its four alignments, 60 bytes into a segment.
        traffic.filter("n2", "@th,480,32 { 0x4d41524b, 0x41524b4d, 0x524b4d41, 0x4b4d4152 } counter");
        traffic.start((encrypted ? "--encrypt " : "") + "-x JDK_JAVA_OPTIONS=-Xlog:class+load:classes-%p");
        for (int i = 0; i < 3; i++) {
            traffic.reset("n1", N2);
            traffic.reset("n2", N1);
        }
        traffic.site.write("stop", "");
        assertThat(traffic.job.await().assertStatus(0).lines()).allMatch(line -> line.startsWith("answer"));

        assertThat(traffic.on("n2", "nft list table inet test").contains("packets 0 "))
                .isEqualTo(encrypted);
        assertThat(traffic.on("n2", "cat classes-*").contains("javax.net.ssl")).isEqualTo(encrypted);
    }

    @Test
    @Alone
    void anOutageAndThenTheLossOfTheInterfaceInUseAreInvisible(Testbed testbed) {
        Traffic traffic = new Traffic(testbed);
        traffic.addSecondNetwork();
        traffic.start("--heartbeat-timeout 9s");

        traffic.filter("n2", "ip saddr { " + N1 + ", 10.9.0.1 } drop");
        Wait.throughout("the job to outlast the outage", Duration.ofSeconds(6), traffic.job::isRunning);
        traffic.on("n2", "nft delete table inet test");
        traffic.assertFlows();

        for (String lost : new String[] {N1, "10.9.0.1"}) {
            traffic.filter("n2", "ip saddr " + lost + " drop");
            traffic.assertFlows();
            traffic.on("n2", "nft delete table inet test");
        }
        traffic.site.write("stop", "");
        traffic.job.await().assertSuccess().assertLines("answer 1", "answer 2", "answer 3", "answer 4");
    }

    @Test
    @Alone
    void aStoppedRankIsWaitedForAndADeadPathIsNot(Testbed testbed) {
        Traffic traffic = new Traffic(testbed);
        traffic.start(IMPATIENT);

        Proc rank = traffic.site.host("n2").rank(1);
        rank.signal("STOP");
        Wait.throughout(
                "rank 0 to wait",
                Duration.ofSeconds(6),
                () -> !traffic.job.out().contains("rank"));
        rank.signal("CONT");
        traffic.assertFlows();

        traffic.filter("n2", "ip saddr " + N1 + " drop");
        // Whichever gives up first may end before the other does.
        assertThat(traffic.job.await().out())
                .containsPattern("rank . on n. cannot reach rank . on n.: nothing has arrived for 3 s");
    }

    @Test
    @Alone
    void aPathThatLosesLargePacketsNamesTheMtu(Testbed testbed) {
        Traffic traffic = new Traffic(testbed);
        traffic.start(IMPATIENT);

        traffic.filter("n2", "ip saddr " + N1 + " meta length > 1400 drop");

        assertThat(traffic.job.await().out())
                .contains("rank 0 on n1 cannot reach rank 1 on n2: new connections work")
                .contains("rank 1 on n2 cannot reach rank 0 on n1: new connections work", "MTU");
    }

    @Test
    @Alone
    void anotherInterfaceTakesOverFromOneThatLosesLargePackets(Testbed testbed) {
        Traffic traffic = new Traffic(testbed);
        traffic.addSecondNetwork();
        traffic.start("--heartbeat-timeout 15s");

        boolean overFirst = traffic.on("n2", "ss -Htn state established").contains(N1);
        traffic.filter("n2", "ip saddr " + (overFirst ? N1 : "10.9.0.1") + " meta length > 1400 drop");

        traffic.assertFlows();
        traffic.site.write("stop", "");
        traffic.job.await().assertSuccess();
    }

    /** A job of MpiTraffic on a cluster of its own. */
    private static final class Traffic {
        final Site site;
        Run job;
        private int questions;

        Traffic(Testbed testbed) {
            site = testbed.privateCluster("--nodes 2");
        }

        void addSecondNetwork() {
            site.shell("""
                    ip -n n1 link add ib0 type veth peer name ib0 netns n2
                    for k in 1 2; do ip -n n$k address add 10.9.0.$k/24 dev ib0; ip -n n$k link set ib0 up; done
                    """).run().assertSuccess();
        }

        void start(String options) {
            job = site.jrun(options + " -H n1,n2 programs.jar MpiTraffic").start();
            assertFlows();
        }

        void assertFlows() {
            site.write("ask" + ++questions, "");
            job.awaitOut("answer " + questions);
        }

        void reset(String host, String peer) {
            assertThat(on(host, "ss -HK -t state established dst " + peer)).contains(peer);
            assertFlows();
        }

        void filter(String host, String rule) {
            on(host, "nft 'table inet test { chain in { type filter hook input priority 0; " + rule + "; }; }'");
        }

        String on(String host, String script) {
            return site.shell(script).on(site.host(host)).run().assertStatus(0).out();
        }
    }
}
