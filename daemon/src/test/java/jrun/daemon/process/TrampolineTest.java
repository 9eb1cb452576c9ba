package jrun.daemon.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.command.RankCommand;
import jrun.os.OsText;
import jrun.os.ProcessLimits;
import jrun.os.Tools;
import org.junit.jupiter.api.Test;

class TrampolineTest {
    @Test
    void aRankGetsTheUmaskAndLimitsOfAPoolsClient() throws IOException {
        ProcessLimits limits = ProcessLimits.of(0b000_010_111, "Max open files 70 90 files");

        assertThat(run(limits, Map.of(), "umask; ulimit -Sn; ulimit -Hn")).isEqualTo("0027\n70\n90\n");
    }

    @Test
    void variablesThatBashActsOnArriveUnchanged() throws IOException {
        Map<String, String> variables = Map.of("RANDOM", "1", "BASHPID", "2", "a.b", "3", "PLAIN", "it's");

        assertThat(run(ProcessLimits.INHERITED, variables, "cat /proc/$$/environ; :")
                        .split("\0"))
                .containsExactlyInAnyOrder("RANDOM=1", "BASHPID=2", "a.b=3", "PLAIN=it's");
    }

    @Test
    void theShellOfARankIsTheUsersOrNone() throws IOException {
        String show = "cat /proc/$$/environ; :";

        assertThat(run(ProcessLimits.INHERITED, Map.of("SHELL", "/bin/fish"), show))
                .isEqualTo("SHELL=/bin/fish\0");
        assertThat(run(ProcessLimits.INHERITED, Map.of(), show)).isEmpty();
    }

    private static String run(ProcessLimits limits, Map<String, String> environment, String script) throws IOException {
        Trampoline trampoline = new Trampoline(false, limits);
        RankCommand command = new RankCommand(
                List.of(Tools.find("bash"), "--norc", "-c", script), environment, "/", Optional.empty());
        Process process = trampoline.awaitGreeting(trampoline.start());
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(trampoline.script(command, "2>&1", false));
        }
        return OsText.decode(process.getInputStream().readAllBytes());
    }
}
