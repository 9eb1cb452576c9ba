package jrun.testbed;

import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Gate;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Networks on which the call-back has to just work. */
@SystemTest
class NetworksIT {
    /** Far beyond a test's deadline, so a job that sat out a bad address would fail. */
    private static final String PATIENT = "--connect-timeout 10m --callback-timeout 20m ";

    /** With radix 1, n1 dials the launcher, and n2 dials first the launcher and then n1. */
    private static final String CHAIN = PATIENT + "--radix 1 ";

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource({
        "maze,",
        "decoys,",
        "twins,",
        "strangers,",
        "shared-subnet,",
        "loopback-name,",
        "dead-dns,",
        "ipv6-only,",
        "partial-ipv6,",
        "firewall, --oob-ports 50000-50009",
        "nat, --oob-advertise 10.128.0.4",
    })
    void overSshAndUnderSlurm(String network, String options, Testbed testbed) {
        Site site = testbed.cluster(Testbed.USUAL_CLUSTER + " --network " + network);
        String launch = CHAIN + (options == null ? "" : options);

        assertChainForms(launch + " -H n1,n2", site);
        site.allocate("-w n1,n2 -n2");
        assertChainForms(launch, site);
    }

    @Test
    void hostsAreKnownOnlyBySshAliasesAndDnsHangs(Testbed testbed) {
        testbed.cluster("--network aliases --network dead-dns")
                .jrun(CHAIN + "-H n1,n2 hostname")
                .run()
                .assertSuccess()
                .assertLines("ip-10-128-128-1", "ip-10-128-128-2");
    }

    @ParameterizedTest(name = "from {0}")
    @ValueSource(strings = {"head", "n1"})
    void namesDifferOnlyAfterTheFirstDot(String launchingHost, Testbed testbed) {
        Site site = testbed.cluster("--network dotted-names --node-keys");

        site.jrun(CHAIN + "-H node.rack1,node.rack2 hostname")
                .on(site.host(launchingHost))
                .run()
                .assertSuccess()
                .assertLines("node.rack1", "node.rack2");
    }

    @Test
    void anotherJobListensOnTheSameDockerAddressAndPort(Testbed testbed) {
        Site site = testbed.cluster("--network twins --node-keys");
        Gate gate = new Gate(site, "n2");
        Run other = site.jrun(gate.option() + " --oob-ports 50000 -H n2 echo other")
                .on(site.host("n1"))
                .start();
        gate.awaitArrival();

        site.jrun(PATIENT + "--oob-ports 50000 -H n1 hostname")
                .run()
                .assertSuccess()
                .assertLines("n1");
        site.jrun("--oob-ports 50000 --oob-include docker0 -H n1 hostname")
                .run()
                .assertFailure(125, "172.17.0.1:50000", "wrong peer");

        gate.open();
        other.await().assertSuccess().assertLines("other");
    }

    @Test
    void openMpisParametersChooseInterfacesAndPorts(Testbed testbed) {
        testbed.cluster(Testbed.USUAL_CLUSTER + " --network firewall")
                .jrun(PATIENT + "--mca oob_tcp_if_include 10.128.0.0/16 --mca oob_tcp_dynamic_ipv4_ports 50000-50009"
                        + " -H n1 hostname")
                .run()
                .assertSuccess()
                .assertLines("n1");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    @Alone
    void aDaemonThatCannotReachItsParentStaysWithTheLauncher(Way way, Testbed testbed) {
        way.stage(testbed.cluster(Testbed.USUAL_CLUSTER + " --network islands"))
                .jrun("--radix 1 --connect-timeout 2s hostname")
                .run()
                .assertSuccess()
                .assertLines("n1", "n1", "n2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "tcshuser"})
    void aTunnelServesALauncherThatNoNodeCanDial(String user, Testbed testbed) {
        Requires.programs("tcsh");

        testbed.cluster(Testbed.USUAL_CLUSTER + " --network one-way")
                .shell("head -c 5M /dev/urandom >data; jrun " + CHAIN + "--oob-tunnel -H n1,n2 cat <data | cmp - data")
                .as(user)
                .run()
                .assertSuccess();
    }

    @Test
    void aTunnelIsRefusedUnderSlurm(Testbed testbed) {
        Way.SLURM.stage(testbed).jrun("--oob-tunnel true").run().assertFailure(2, "--oob-tunnel", "ssh");
    }

    /** A job would also run if n2 fell back on the launcher, so the rank on n1 waits to see both of its links. */
    private static void assertChainForms(String options, Site site) {
        site.jrun(options + " sh -c", """
                        links() { ss -Htnp state established | grep -c '"java"'; }
                        until [ $JRUN_RANK = 1 ] || [ $(links) = 2 ]; do sleep 0.05; done
                        hostname""").run().assertSuccess().assertLines("n1", "n2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"heat", "ring"})
    void thePortsThatGetAJobStartedAlsoServeItsRanks(String example, Testbed testbed) {
        testbed.cluster("--nodes 2 --network firewall")
                .jrun("--oob-ports 50000-50009 -H n1:2,n2:2 examples.jar " + example)
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"heat", "ring"})
    void ranksThatFindThemAllTakenListenElsewhere(String example, Testbed testbed) {
        testbed.cluster()
                .jrun("--oob-ports 50000 -H head:2,n1:2 examples.jar " + example)
                .run()
                .assertSuccess();
    }
}
