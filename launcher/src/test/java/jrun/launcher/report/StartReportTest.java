package jrun.launcher.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.launcher.cluster.DaemonStatus;
import jrun.net.Attempt;
import jrun.protocol.Progress;
import jrun.start.StartMethod;
import org.junit.jupiter.api.Test;

class StartReportTest {
    private static final StartContext SSH = Evidence.context(StartMethod.SSH);

    @Test
    void hostsThatFailedAlikeShareOneMessage() {
        List<DaemonStatus> daemons = List.of(
                denied("n1"),
                denied("n2"),
                Evidence.loggingIn("n3").timedOut(),
                denied("n4"),
                Evidence.queued("n5"),
                Evidence.queued("n6"));

        assertThat(StartReport.of(daemons, SSH))
                .map(message -> message.lines().findFirst().orElseThrow())
                .containsExactly(
                        "cannot start a daemon on n[1-2,4]: authentication failed",
                        "cannot start a daemon on n3: the login timed out after 30s",
                        "n[5-6]: not tried; jrun --doctor tries every host");
    }

    @Test
    void theEvidenceAndTheCureAreThoseOfOneHost() {
        assertThat(StartReport.of(List.of(denied("n1"), denied("n2")), SSH))
                .singleElement()
                .asString()
                .contains("ssh said for n1:\n    me@n1: Permission denied", "try: ssh-copy-id n1")
                .doesNotContain("me@n2", "ssh-copy-id n2");
    }

    @Test
    void everyAddressIsListedWithWhatCameOfIt() {
        DaemonStatus daemon = Evidence.dialing("n1")
                .said(Progress.Kind.INTERFACE, "eth0 203.0.113.7/24")
                .tried("198.51.100.1:5000", Attempt.Outcome.NO_ROUTE)
                .timedOut();

        assertThat(StartReport.of(List.of(daemon), SSH).get(0).lines().map(String::strip))
                .containsSubsequence(
                        "stage reached: dial",
                        "interfaces of n1: eth0 203.0.113.7/24",
                        "198.51.100.1:5000: no route after 2 ms",
                        Evidence.LAUNCHER + ": still no answer after 30s");
    }

    private static DaemonStatus denied(String host) {
        return Evidence.loggingIn(host)
                .printed("me@" + host + ": Permission denied (publickey).")
                .ended(255);
    }
}
