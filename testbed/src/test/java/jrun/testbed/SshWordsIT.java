package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Conda;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** ssh's own words are shown, and acted on, with Debian's client and the newest. */
@SystemTest
class SshWordsIT {
    static List<String> clients() {
        return Conda.isAtHand()
                ? List.of(
                        "ssh",
                        Conda.prefix("openssh")
                                + "/bin/ssh -F /etc/ssh/ssh_config -oGlobalKnownHostsFile=/etc/ssh/ssh_known_hosts")
                : List.of("ssh");
    }

    @ParameterizedTest
    @MethodSource("clients")
    void aFailureToNegotiateIsShown(String ssh, Testbed testbed) {
        testbed.cluster()
                .jrun("--agent-args -oHostKeyAlgorithms=rsa-sha2-512 -H n1 --launch-agent", ssh, "true")
                .run()
                .assertFailure(125, "no matching host key", "no algorithm in common");
    }

    @ParameterizedTest
    @MethodSource("clients")
    void aDroppedLoginIsTriedAgain(String ssh, Testbed testbed) {
        Site site = testbed.cluster("--nodes 1 --max-startups 1");
        Run hog = site.shell("exec 3<>/dev/tcp/n1/22; read -r <&3; echo holding; read -r")
                .fixture()
                .start()
                .awaitOut("holding");
        Run job = site.jrun("--trace launch -H n1 --launch-agent", ssh, "hostname")
                .start();

        Wait.until("three tries", () -> Result.occurrences(job.err(), "not taken the login") >= 3);
        hog.closeStdin();

        job.await().assertStatus(0).assertLines("n1");
    }

    @Test
    void whatAJumpHostReportsIsFinal(Testbed testbed) {
        Site site = testbed.cluster();
        site.write("hosts", "n2 port=9");

        site.jrun("--callback-timeout 10m --agent-args -Jn1 --hostfile hosts true")
                .run()
                .assertFailure(125, "jump host", "open failed");
    }

    /** A script stands in for OpenSSH before 7.6. */
    @Test
    void aClientThatKnowsNoRemoteCommandIsNotGivenOne(Testbed testbed) {
        Site site = testbed.cluster();
        String old = site.script("old/ssh", """
                [[ $* == *RemoteCommand* ]] || exec ssh "$@"
                echo 'command-line: line 0: Bad configuration option: remotecommand' >&2; exit 255""");

        site.jrun("--launch-agent " + old + " -H n1 hostname")
                .run()
                .assertSuccess()
                .assertLines("n1");
    }

    @Test
    void hostsThatSayDifferentThingsAreNotFolded(Testbed testbed) {
        Site site = testbed.cluster();
        String agent = site.script("agent", "[[ $1 == n3 ]] && echo no token || echo quota of $1 is used up; exit 1");

        Result result =
                site.jrun("--launch-agent " + agent + " -H n1,n2,n3 true").run().assertStatus(125);

        assertThat(result.messages()).hasSize(2);
        assertThat(result.err()).contains("n[1-2]", "quota of n1 is used up", "no token");
    }

    @Test
    void anInterruptedLaunchShowsWhatHasBeenSaid(Testbed testbed) {
        Site site = testbed.cluster();
        String agent = site.script("agent", "echo touch your key; exec sleep 1000");
        Run job = site.jrun("--trace launch --launch-agent " + agent + " -H n1 true")
                .start()
                .awaitErr("n1 says: touch your key");

        assertThat(job.signalGroup("INT").await().assertStatus(130).err()).contains("has said:\n    touch your key");
    }
}
