package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import jrun.net.PortRange;
import jrun.os.OsText;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String FILE = ".config/jrun/jrun.properties";

    private Shell shell;

    @BeforeEach
    void open(@TempDir Path directory) {
        shell = new Shell(directory);
    }

    @Test
    void theDefaultsAreTheManuals() throws UsageException {
        Settings settings = shell.settings("");
        assertThat(List.of(settings.connectTimeout(), settings.killGrace())).containsOnly(Duration.ofSeconds(5));
        assertThat(List.of(settings.callbackTimeout(), settings.heartbeatTimeout(), settings.stallNotice()))
                .containsOnly(Duration.ofSeconds(30));
        assertThat(settings.radix()).isEqualTo(64);
        assertThat(settings.oobPorts()).isEqualTo(PortRange.ANY);
        assertThat(settings.trace()).isEmpty();
        assertThat(settings.timeout()).isEmpty();
        assertThat(settings.launchAgent()).isEmpty();
    }

    @Test
    void theCommandLineBeatsVariablesWhichBeatTheFile() throws UsageException {
        shell.write(FILE, "radix=2\nkeep-going=true\n");
        assertThat(shell.settings("").radix()).isEqualTo(2);
        assertThat(shell.export("OMPI_MCA_routed_radix=3").settings("").radix()).isEqualTo(3);
        assertThat(shell.export("JRUN_OPT_RADIX=4").settings("").radix()).isEqualTo(4);
        assertThat(shell.settings("--mca routed_radix 5").radix()).isEqualTo(5);
        assertThat(shell.settings("--radix 6").radix()).isEqualTo(6);
        assertThat(shell.settings("").keepGoing()).isTrue();
        assertThat(shell.settings("--keep-going=false").keepGoing()).isFalse();
    }

    @Test
    void theFileIsReadAsPeopleWriteIt() throws UsageException {
        Settings settings = shell.write(FILE, """
                        \uFEFF# jrun\r
                        ! Java's comment
                        ; and another
                          Kill_Grace : 2m  # generous
                        --oob-include = ib0, \\
                            eth*
                        launch-agent = "kubectl exec"
                        trace=
                        """).settings("");
        assertThat(settings.killGrace()).hasMinutes(2);
        assertThat(settings.oobInclude()).containsExactly("ib0", "eth*");
        assertThat(settings.launchAgent()).contains(List.of("kubectl", "exec"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            radx=2            | jrun.properties:1: unknown setting 'radx'; did you mean radix?
            ~radix=x          | jrun.properties:2: radix 'x': expected a whole number
            radix=2~radix=3   | jrun.properties:2: radix '3': it is already set to something else
            np=4              | -np can be given only on the command line
            keep-going        | write keep-going=true
            java=C:\\user     | jrun.properties:1: \\u must be followed
            """)
    void theFilesFaultsNameTheLine(String content, String cause) {
        assertThat(shell.write(FILE, content.replace('~', '\n')).refusal("true"))
                .contains(cause);
    }

    @Test
    void aMistypedVariableIsNotIgnored() {
        assertThat(shell.export("JRUN_OPT_KIL_GRACE=1").refusal("true")).contains("JRUN_OPT_KIL_GRACE", "kill-grace?");
    }

    @ParameterizedTest
    @CsvSource({"500ms,500", "5s,5000", "2m,120000", "1h,3600000", "7,7000", "0.25,250", "1.5M,90000", "0,0"})
    void durations(String text, long millis) throws UsageException {
        assertThat(shell.settings("--kill-grace " + text).killGrace()).hasMillis(millis);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --timeout soon                      | expected a time such as
            --timeout -5                        | expected a time such as
            --timeout 1.2.3                     | expected a time such as
            --timeout 99999999h                 | more than ten years
            --heartbeat-timeout 0               | must be more than 0
            --connect-timeout 1m                | cannot outlast --callback-timeout, which is 30s
            --radix 0                           | from 1 to
            --trace oob,rmi                     | did you mean rml?
            --oob-ports 70000                   | --oob-ports: '70000' is not a port range
            --oob-include 10.0.0/8              | lo 127.0.0.1/8
            --mca oob_tcp_if_exclude 10.0.0.0/40 | --mca oob_tcp_if_exclude:
            --oob-advertise gate:0              | expected a name or an address
            --oob-advertise 'a;b'               | expected a name or an address
            --launcher sh                       | did you mean ssh?
            --launcher slurm                    | there is no Slurm allocation
            --launcher fork --oob-tunnel        | is for ssh launches only
            --launch-agent ''                   | expected a command
            --launch-agent "a 'b"               | a quote is not closed
            """)
    void badSettingsAreRefused(String options, String cause) {
        assertThat(shell.refusal(options + " true")).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--oob-ports 6000-5000",
                "--mca oob_tcp_dynamic_ipv4_ports x",
                "--oob-exclude 10.0.0/8",
                "--oob-advertise 10.0.0"
            })
    void aMalformedNetworkOptionIsRefusedWithTheInterfaces(String options) {
        assertThat(shell.refusal(options + " true")).contains("This host has:", "\n  lo 127.0.0.1/8");
    }

    @Test
    void aShortCallbackTimeoutShortensTheDefaultAttempt() throws UsageException {
        assertThat(shell.settings("--callback-timeout 2s").connectTimeout()).hasSeconds(2);
    }

    @Test
    void advertisedAddressesMayHavePorts() throws UsageException {
        assertThat(shell.settings("--oob-advertise gate,gate:5000,10.0.0.4:1,fd00::4,[fd00::4]:5000")
                        .oobAdvertise())
                .hasSize(5);
    }

    @Test
    void openMpisLauncherParametersBecomeSettingsAndTheRestReachTheRanks() throws UsageException {
        String options = "-mca mca_base_env_list 'LD_PRELOAD;A=1' --debug-daemons --mca plm_base_verbose 5"
                + " -mca oob_base_verbose 10 -mca rml_base_verbose 0 --prtemca prte_if_include eth0,10.0.0.0/8"
                + " --mca oob_tcp_dynamic_ipv4_ports 5000-5009 --mca oob_tcp_static_ipv6_ports 6000"
                + " --mca plm_rsh_no_tree_spawn 1 --mca btl self,tcp --pmixmca gds hash"
                + " --mca orte_abort_on_non_zero_status 0 --mca odls_base_sigkill_timeout 9";
        Settings settings = shell.export("LD_PRELOAD=x.so").settings(options);
        assertThat(settings.trace()).containsOnly("launch", "oob");
        assertThat(settings.oobInclude()).containsExactly("eth0", "10.0.0.0/8");
        assertThat(settings.oobPorts()).hasToString("5000-5009,6000");
        assertThat(settings.keepGoing()).isTrue();
        assertThat(settings.killGrace()).hasSeconds(9);
        assertThat(shell.spec(options + " true").programs().get(0).variables())
                .hasToString("{A=1, LD_PRELOAD=x.so, OMPI_MCA_btl=self,tcp, PMIX_MCA_gds=hash}");
    }

    @Test
    void hydrasVariablesCount() throws UsageException {
        Settings settings = shell.export("MPIEXEC_TIMEOUT=9", "MPIEXEC_PORT_RANGE=5000:5001")
                .settings("-iface ib0");
        assertThat(settings.timeout()).contains(Duration.ofSeconds(9));
        assertThat(settings.oobPorts()).hasToString("5000-5001");
        assertThat(settings.oobInclude()).containsExactly("ib0");
    }

    @Test
    void sshAsTheAgentIsStillSsh() throws UsageException {
        Settings settings = shell.export("HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher -4")
                .settings("--mca plm_rsh_agent 'ssh -J gate:22 : rsh'");
        assertThat(settings.launchAgent()).isEmpty();
        assertThat(settings.agentArguments()).containsExactly("-J", "gate:22", "-4");
        assertThat(shell.settings("-launcher rsh").launchAgent()).contains(List.of("rsh"));
        assertThat(shell.settings("-launcher-exec /opt/go").launchAgent()).contains(List.of("/opt/go"));
    }

    @Property(tries = 200)
    void quotedWordsComeBackAsTheyWere(@ForAll List<String> words) throws UsageException {
        String line = words.stream().map(OsText::quote).collect(Collectors.joining(" "));
        assertThat(new Value(Option.AGENT_ARGUMENTS, "", List.of(line)).shellWords())
                .isEqualTo(words);
    }
}
