package jrun.launcher.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.launcher.cluster.DaemonStatus;
import jrun.net.Attempt;
import jrun.protocol.Progress;
import jrun.start.StartMethod;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
    private static final StartContext SSH = Evidence.context(StartMethod.SSH);
    private static final StartContext SLURM = Evidence.context(StartMethod.SLURM);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ssh: Could not resolve hostname n1: Name or service not known | unknown host
                    Host key verification failed.                                 | the host key is not known
                    me@n1: Permission denied (publickey,password).                | authentication failed
                    kex_exchange_identification: read: Connection reset by peer   | sshd keeps dropping the login
                    ssh: connect to host n1 port 22: Connection refused           | the login was refused
                    ssh: connect to host n1 port 22: No route to host             | ssh has no route to the host
                    setsid: failed to execute ssh: No such file or directory      | ssh cannot be run
                    /home/me/.bashrc: line 3: /opt/x: Permission denied           | ssh ended with status 255
                    """)
    void readsWhatSshSaid(String line, String title) {
        assertThat(titleOf(Evidence.loggingIn("n1").printed(line).ended(255))).isEqualTo(title);
    }

    @Test
    void aChangedKeyIsNotAnUnknownOne() {
        Evidence evidence = Evidence.loggingIn("n1")
                .printed("@    WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!     @")
                .printed("Host key verification failed.");

        assertThat(titleOf(evidence.ended(255))).isEqualTo("the host key has changed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Host key verification failed.  | log in once with ssh -i 'my key' -p 2222 ann@n1 and
            IDENTIFICATION HAS CHANGED     | -R '[n1]:2222', then log in once with ssh -i 'my key' -p 2222 ann@n1
            Permission denied (publickey). | ssh-copy-id -p 2222 ann@n1,
            No route to host               | ssh -i 'my key' -p 2222 ann@n1 true
            something new                  | ssh -i 'my key' -p 2222 ann@n1 bash -c true
            """)
    void aCommandToTryLogsInAsJrunDid(String line, String cure) {
        DaemonStatus daemon =
                Evidence.loggingIn("n1", "ann", 2222).printed(line).ended(255);
        StartContext context = Evidence.context(StartMethod.SSH, "--agent-args", "-i 'my key'");

        assertThat(Diagnosis.of(daemon, context).cure()).contains(cure);
    }

    @Test
    void anAgentIsTriedWithAllItsWords() {
        DaemonStatus daemon = Evidence.loggingIn("n1", "ann", 2222).ended(1);
        StartContext context = Evidence.context(StartMethod.SSH, "--launch-agent", "kubectl exec");

        assertThat(Diagnosis.of(daemon, context).cure()).isEqualTo("kubectl exec ann@n1 -p 2222 bash -c true");
    }

    @Test
    void readsWhatSrunSaid() {
        DaemonStatus daemon = Evidence.loggingIn("n1")
                .printed("srun: Job 7 step creation temporarily disabled, retrying (Requested nodes are busy)")
                .timedOut();

        assertThat(Diagnosis.of(daemon, SLURM).title()).isEqualTo("srun is waiting for resources");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    NO_JAVA       | /usr/bin/java, java in PATH         | no Java
                    JAVA_VERSION  | java version "1.8.0_392"            | its Java is too old
                    JAVA_VERSION  | openjdk version "11.0.2" 2019-01-15 | its Java is too old
                    JAVA_VERSION  | openjdk version "17" 2021-09-14     | java ended with status 1
                    FAILED        | no room in the cache                | it gave up
                    """)
    void explainsAJavaThatNeverDialed(Progress.Kind kind, String text, String title) {
        assertThat(titleOf(Evidence.loggedIn("n1").said(kind, text).ended(1))).isEqualTo(title);
    }

    @ParameterizedTest
    @CsvSource({
        "NO_ROUTE, no route to the launcher",
        "TIMED_OUT, the call-back timed out",
        "REFUSED, the call-back was refused",
        "WRONG_PEER, wrong peer",
        "SILENT, the handshake timed out",
        "VERSION_MISMATCH, version mismatch"
    })
    void goesByTheAttemptThatGotFurthest(Attempt.Outcome outcome, String title) {
        Evidence evidence = Evidence.dialing("n1")
                .tried("198.51.100.1:5000", Attempt.Outcome.NO_ROUTE)
                .tried(Evidence.LAUNCHER, outcome);

        assertThat(titleOf(evidence.ended(125))).isEqualTo(title);
    }

    @Test
    void aRefusalFromTheHostsOwnTwinAddressIsNoFirewall() {
        Evidence evidence = Evidence.dialing("n1")
                .said(Progress.Kind.INTERFACE, "docker0 172.17.0.1/16")
                .tried("172.17.0.1:5000", Attempt.Outcome.REFUSED)
                .tried(Evidence.LAUNCHER, Attempt.Outcome.TIMED_OUT);

        assertThat(titleOf(evidence.ended(125))).isEqualTo("the call-back timed out");
    }

    @ParameterizedTest
    @CsvSource({"lo, 127.0.0.1:5000", "lo, 127.0.0.1:5000 [::1]:5000", "docker0, 172.17.0.1:5000"})
    void aFilterThatLeavesOnlyTheHostsOwnAddressesIsBlamed(String filter, String targets) {
        Evidence evidence = Evidence.dialing("n1").said(Progress.Kind.INTERFACE, "docker0 172.17.0.1/16");
        List.of(targets.split(" ")).forEach(target -> evidence.tried(target, Attempt.Outcome.REFUSED));

        Diagnosis diagnosis =
                Diagnosis.of(evidence.ended(125), Evidence.context(StartMethod.SSH, "--oob-include", filter));

        assertThat(diagnosis.cause()).startsWith("--oob-include " + filter + " leaves the launcher only");
        assertThat(diagnosis.toString()).doesNotContain("firewall");
    }

    @Test
    void aFilterIsSuspectedBeforeAFirewall() {
        Evidence evidence = Evidence.dialing("n1")
                .tried("127.0.1.1:5000", Attempt.Outcome.REFUSED)
                .tried(Evidence.LAUNCHER, Attempt.Outcome.TIMED_OUT);

        Diagnosis diagnosis =
                Diagnosis.of(evidence.ended(125), Evidence.context(StartMethod.SSH, "--oob-exclude", "ib0"));

        assertThat(diagnosis.title()).isEqualTo("the call-back timed out");
        assertThat(diagnosis.cause()).startsWith("--oob-exclude ib0 hides");
    }

    @Test
    void advisesATunnelOnlyWhereOneCouldBeAdded() {
        DaemonStatus daemon = Evidence.dialing("n1").timedOut();

        assertThat(Diagnosis.of(daemon, SSH).cure()).contains("--oob-tunnel");
        assertThat(Diagnosis.of(daemon, SLURM).cure()).doesNotContain("--oob-tunnel");
        assertThat(Diagnosis.of(daemon, Evidence.context(StartMethod.SSH, "--oob-tunnel"))
                        .cure())
                .doesNotContain("--oob-tunnel");
    }

    @Property(tries = 300)
    void whateverAHostSaysThereIsAReportThatNamesIt(
            @ForAll @Size(max = 6) List<Progress.Kind> kinds, @ForAll String text, @ForAll boolean timedOut) {
        Evidence evidence = Evidence.loggingIn("n1").printed(text);
        kinds.forEach(kind -> evidence.said(kind, text));

        assertThat(StartReport.of(List.of(timedOut ? evidence.timedOut() : evidence.ended(1)), SSH))
                .singleElement()
                .asString()
                .startsWith("cannot start a daemon on n1: ")
                .contains("\n  likely cause: ", "\n  try: ");
    }

    private static String titleOf(DaemonStatus daemon) {
        return Diagnosis.of(daemon, SSH).title();
    }
}
