package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hosts that start jrun by themselves, in a cluster that has no sshd. */
@SystemTest
class RendezvousIT {
    private static final String WAIT =
            "echo $JRUN_RESTART_COUNT $JRUN_RANK $(hostname); until [ -e go ]; do sleep 0.05; done";

    private static Site site(Testbed testbed) {
        return withSecret(testbed.cluster("--nodes 10 --no-sshd"));
    }

    private static Site withSecret(Site site) {
        site.write("secret", "correct horse battery staple\n");
        return site;
    }

    private static Command jrun(Site site, String host, String words, String... more) {
        return site.jrun("--rendezvous n2:2940 --secret-file secret " + words, more)
                .on(site.host(host));
    }

    private static List<Run> start(Site site, String hosts, String words, String... more) {
        return Stream.of(hosts.split(" "))
                .map(host -> jrun(site, host, words, more).start())
                .toList();
    }

    @Test
    void ranksFollowTheNamesAndKeepTheirOwnHostsVariables(Testbed testbed) {
        Site site = site(testbed);
        List<Run> runs = Stream.of("n10", "n2", "n1")
                .map(host -> jrun(site, host, "--nodes 3 -N 1 sh -c", "echo $JRUN_RANK $POD $JRUN_RANK0_HOST")
                        .env("POD", "pod-" + host)
                        .start())
                .toList();

        runs.get(1).await().assertSuccess().assertLines("0 pod-n1 n1", "1 pod-n2 n1", "2 pod-n10 n1");
        runs.get(0).await().assertSuccess().assertLines();
        runs.get(2).await().assertSuccess().assertLines();
    }

    @Test
    void aJavaJobRunsAndAllExitWithItsStatus(Testbed testbed) {
        Site site = site(testbed);
        List<Run> ring = start(site, "n2 n1", "--encrypt --nodes 2 -N 2 examples.jar ring");
        ring.get(0).await().assertSuccess().assertLines("token went round 4 ranks");
        ring.get(1).await().assertSuccess();

        List<Run> failing = start(site, "n2 n1 n3", "--nodes 3 -np 1 sh -c", "exit 7");
        failing.get(0).await().assertFailure(7, "rank 0 on n1");
        failing.get(1).await().assertFailure(7, "n2 has its output");
        failing.get(2).await().assertFailure(7, "n2 has its output");
    }

    @Test
    void aJoinerMayComeBeforeTheLeadersNameResolves(Testbed testbed) {
        Site site = withSecret(testbed.privateCluster("--nodes 2 --no-sshd"));
        String line = "--rendezvous job-0.job:2940 --secret-file secret --nodes 2 -N 1 hostname";
        Run joiner = site.jrun(line).on(site.host("n1")).start();
        Run leader = site.jrun(line).on(site.host("n2")).start();
        joiner.awaitErr("the leader at job-0.job:2940: its name does not resolve");

        for (String host : List.of("n1", "n2")) {
            site.shell("echo 10.128.128.2 job-0.job >>/etc/hosts")
                    .on(site.host(host))
                    .run()
                    .assertSuccess();
        }

        leader.await().assertSuccess().assertLines("n1", "n2");
        joiner.await().assertSuccess();
    }

    @Test
    void thoseWhoDoNotBelongAreToldWhyAndHarmNothing(Testbed testbed) {
        Site site = site(testbed);
        site.write("other", "another secret, and just as long");
        site.write("windows", "\uFEFFcorrect horse battery staple\r\n");
        Run leader = jrun(site, "n2", "--nodes 2 -N 1 sh -c", WAIT).start();
        jrun(site, "n3", "--nodes 2 --secret-file other true").run().assertFailure(125, "another secret");
        jrun(site, "n3", "--nodes 3 true").run().assertFailure(125, "the leader has --nodes 2");
        Run joiner = jrun(site, "n1", "--nodes 2 --secret-file windows true").start();
        leader.awaitOut("\n", 2);

        jrun(site, "n1", "--nodes 2 true").run().assertFailure(125, "n1 has come already");
        jrun(site, "n2", "--nodes 2 true").run().assertFailure(125, "n2 has come already");
        jrun(site, "n3", "--nodes 2 true").run().assertFailure(125, "has begun with its 2 hosts: n[1-2]");

        site.write("go", "");
        leader.await().assertSuccess();
        joiner.await().assertSuccess();
    }

    @Test
    void anotherReleaseIsNamed(Testbed testbed) {
        Site site = site(testbed);
        site.command("perl -MIO::Socket::INET -e", """
                        $| = 1;
                        $server = IO::Socket::INET->new(LocalPort => 2940, Listen => 8, ReuseAddr => 1) or die;
                        print "up\\n";
                        while ($client = $server->accept) { print $client "JRUN", pack("N", 99); push @all, $client }
                        """)
                .on(site.host("n2"))
                .fixture()
                .start()
                .awaitOut("up");

        jrun(site, "n1", "--nodes 2 true").run().assertFailure(125, "another release", "version 99");
    }

    @Test
    @Alone
    void aTimeOutSaysWhoCame(Testbed testbed) {
        Site site = site(testbed);
        Run joiner = jrun(site, "n1", "--nodes 3 true").start().awaitErr("waiting");

        jrun(site, "n2", "--nodes 3 --wait-for-hosts 5s true")
                .run()
                .assertFailure(125, "1 of 3 hosts", "2 have come: n[1-2]");
        joiner.await().assertFailure(125, "2 have come: n[1-2]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--map-by", "--rank-by", "--bind-to", "--output"})
    void aBadOptionIsRefusedWithoutWaitingForTheOtherHosts(String option, Testbed testbed) {
        jrun(site(testbed), "n1", "--nodes 3 " + option + " nonsense true")
                .run()
                .assertFailure(2, option, "nonsense");
    }

    @Test
    void aLostHostIsReplacedUnderItsOwnNameOrAnother(Testbed testbed) {
        Site site = site(testbed);
        String words = "--nodes 2 --max-restarts 2 -N 1 sh -c";
        Run leader = jrun(site, "n2", words, WAIT).start();
        Run evicted = jrun(site, "n3", words, WAIT).start();
        leader.awaitOut("0 1 n3").awaitOut("0 0 n2");

        evicted.launcher().signal("TERM");
        evicted.await().assertFailure(143, "has left the job");
        Run namesake = jrun(site, "n3", words, WAIT).start();
        leader.awaitOut("1 1 n3").awaitOut("1 0 n2");

        site.host("n3").daemon().signal("KILL");
        namesake.await().assertFailure(125, "has left the job");
        Run stranger = jrun(site, "n1", words, WAIT).start();
        leader.awaitOut("2 0 n1").awaitOut("2 1 n2");

        site.write("go", "");
        assertThat(leader.await().assertStatus(0).err()).contains("restart 1 of 2", "sent TERM", "restart 2 of 2");
        stranger.await().assertSuccess();
    }

    @Test
    void aLeaderThatIsKilledTakesTheRanksAndTheJoinersWithIt(Testbed testbed) {
        Site site = site(testbed);
        List<Run> runs = start(site, "n2 n1", "--nodes 2 -N 1 sh -c", WAIT);
        runs.get(0).awaitOut("\n", 2).launcher().signal("KILL");

        runs.get(1).await().assertFailure(125, "lost the leader at n2:2940");
    }

    @Test
    void termToEveryHostEndsAJobThatMayRestartAndLosesNoOutput(Testbed testbed) {
        Site site = site(testbed);
        site.script("rank", """
                trap 'echo saving; until [ -e go ]; do sleep 0.05; done; echo "saved $JRUN_RANK"; exit' TERM
                echo ready
                while :; do sleep 0.05 & wait; done""");
        List<Run> runs = start(site, "n2 n1", "--nodes 2 --max-restarts 2 --kill-grace 60s -N 1 ./rank");
        runs.get(0).awaitOut("ready", 2).launcher().signal("TERM");
        runs.get(0).awaitOut("saving", 2);
        runs.get(1).launcher().signal("TERM");
        site.write("go", "");
        assertThat(runs.get(0).await().assertStatus(143).lines()).contains("saved 0", "saved 1");
        assertThat(runs.get(1).await().assertStatus(143).err()).doesNotContain("take its place");
    }

    @Test
    void asTheFirstProcessOfAContainerItReapsAndPassesOnTerm(Testbed testbed) {
        Site site = site(testbed);
        site.script("rank", """
                trap 'echo "TERM on $JRUN_RANK"; exit' TERM
                orphan=$(sh -c 'sleep 0.1 >/dev/null & echo $!')
                while [ -e /proc/$orphan ]; do sleep 0.05; done
                echo reaped
                while :; do sleep 0.05 & wait; done""");
        List<Run> pods = Stream.of("n2", "n1")
                .map(host -> site.command("unshare --pid --fork --mount-proc jrun --rendezvous n2:2940 --secret-file"
                                + " secret --nodes 2 -N 1 ./rank")
                        .on(site.host(host))
                        .start())
                .toList();
        pods.get(0).awaitOut("reaped", 2);

        pods.get(1).launcher().parent().orElseThrow().signal("TERM");

        assertThat(pods.get(0).await().assertStatus(143).lines()).contains("TERM on 0", "TERM on 1");
        pods.get(1).await().assertStatus(143);
    }

    @Test
    void underSrunItMakesOneJobAndWithoutItThereIsAWarning(Testbed testbed) {
        Site site = withSecret(testbed.cluster());
        site.allocate("--nodelist=n1,n2 --ntasks=2");

        site.command("srun jrun --rendezvous n1:2940 --secret-file secret --nodes 2 -N 1 hostname")
                .run()
                .assertSuccess()
                .assertLines("n1", "n2");
        site.command("srun jrun -np 1 true").run().assertFailure(0, "srun has started jrun 2 times");
    }
}
