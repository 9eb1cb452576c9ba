package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting daemons over real ssh. */
@SystemTest
class SshIT {
    @Test
    void aHostfileNamesHostsAndSlots(Testbed testbed) {
        Site site = testbed.cluster();
        site.write("hosts", "n1 slots=2\nn3 slots=1\n");

        site.jrun("--hostfile hosts hostname").run().assertSuccess().assertLines("n1", "n1", "n3");
    }

    @Test
    void eachRemoteHostHasOneDaemonAndTheLaunchersHostHasNone(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("-H head,n1:2,n2,n1 sh -c", "echo ready; exec sleep 1000")
                .start()
                .awaitOut("ready", 5);

        assertThat(site.hosts()).map(host -> host.daemons().size()).containsExactly(0, 1, 1, 0);
        job.signalGroup("INT").await().assertStatus(130);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bashuser", "dashuser", "tcshuser", "fishuser"})
    void anyLoginShellWillDoHoweverMuchItTalks(String user, Testbed testbed) {
        Requires.programs(user.replace("user", ""));

        testbed.cluster()
                .jrun("-H n1 sh -c", "echo $(id -un) $(hostname) \"$0\"", "it's !a \"$word\"")
                .as(user)
                .run()
                .assertSuccess()
                .assertLines(user + " n1 it's !a \"$word\"");
    }

    @Test
    void sevenHostsWithRadixTwoRelayThroughInnerDaemons(Testbed testbed) {
        Site site = testbed.cluster("--nodes 7");
        Run job = site.jrun(
                        "--radix 2 -H n1,n2,n3,n4,n5,n6,n7 sh -c",
                        "echo ready; until [ -e go ]; do sleep 0.1; done; hostname")
                .start()
                .awaitOut("ready", 7);

        Wait.until("the direct links to go", () -> javaPeersOf("head", site).equals(List.of("n1", "n2")));
        assertThat(javaPeersOf("n1", site)).containsExactly("head", "n3", "n4");
        assertThat(javaPeersOf("n7", site)).containsExactly("n3");
        site.write("go", "");
        assertThat(job.await().assertSuccess().lines()).contains("n1", "n2", "n3", "n4", "n5", "n6", "n7");
    }

    @Test
    void sshNeverAsksAQuestion(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell("rm /etc/ssh/ssh_known_hosts").run().assertSuccess();

        String screen = site.terminal()
                .type("jrun -H n1 true; exit\n")
                .await()
                .assertStatus(125)
                .out();

        assertThat(screen).containsIgnoringCase("host key").doesNotContain("Are you sure");
    }

    @Test
    void loginsThatSshdDropsAreRetried(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1 --max-startups 1");
        Run squatter =
                site.shell("exec 3<>/dev/tcp/n1/22; head -n1 <&3; cat").start().awaitOut("SSH-2.0");
        Run job = site.jrun("-H n1 hostname").start();

        Path log = site.head().path("/run/cluster/logs/sshd-n1.log");
        Wait.until("a dropped login", () -> Io.read(log).contains("past MaxStartups"));
        squatter.closeStdin();

        job.await().assertSuccess().assertLines("n1");
    }

    /** The hosts to which a JVM on this one has a connection. */
    private static List<String> javaPeersOf(String host, Site site) {
        return site.shell("ss -Htnp state established | awk '/\"java\"/ { print $4 }' | grep -oE '10([.][0-9]+){3}'"
                        + " | xargs getent hosts | awk '{ print $2 }' | sort")
                .on(site.host(host))
                .run()
                .lines();
    }
}
