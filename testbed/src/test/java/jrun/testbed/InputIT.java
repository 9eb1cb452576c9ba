package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The launcher's stdin, and its terminal. */
@SystemTest
class InputIT {
    @ParameterizedTest
    @EnumSource
    void stdinReachesRankZeroExactlyAndNoOtherRank(Way way, Testbed testbed) {
        Result result = way.stage(testbed).shell("""
                        head -c 30M /dev/urandom >data
                        cat data | $JRUN sh -c '[ $JRUN_RANK = 0 ] || exec wc -c; cmp - data && echo same'""").run();

        result.assertSuccess().assertLines("same", "0", "0");
    }

    @Test
    void stdinIsRelayedDownTheTree(Testbed testbed) {
        testbed.cluster()
                .shell("seq 500000 | jrun --radix 1 -H n1,n2,n3 --stdin 2 cat | cmp - <(seq 500000)")
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "SSH", "SLURM", "POOL"})
    void endlessStdinThatNobodyReadsIsHeldBack(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        Run job = stage.shell("$JRUN sh -c 'echo ready; until [ -e end ]; do sleep 0.1; done' < <(exec yes)")
                .start()
                .awaitOut("ready", Stage.RANKS);
        Proc source = stage.site()
                .head()
                .process("yes", process -> process.arguments().equals(List.of("yes")));

        source.awaitBlocked();

        assertThat(source.bytesWritten()).isLessThan(32 << 20);
        stage.site().write("end", "");
        job.await().assertSuccess();
    }

    @Test
    void stdinThatStaysOpenDoesNotHoldTheJob(Testbed testbed) {
        Way.SSH.stage(testbed).jrun("true").start().await().assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_HOST", "SSH", "POOL"})
    void aBackgroundJobRunsAndReadsTheTerminalOnceItIsInFront(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        stage.site().script("rank", "echo ready; read -r line && echo \"got $line\"; true");
        Run terminal = stage.site()
                .terminal()
                .type("jrun " + stage.options() + " ./rank &\n")
                .awaitOut("ready", Stage.RANKS);

        terminal.type("echo $((6 * 7))-for-the-shell\n").awaitOut("42-for-the-shell");
        terminal.type("fg; exit\n").awaitOut("./rank", 2).type("a line\n");

        assertThat(terminal.await().assertStatus(0).out())
                .contains("got a line")
                .doesNotContain("Stopped");
    }

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM"})
    void theTerminalIsLeftAsItWasFound(Way way, Testbed testbed) {
        Stage stage = way.stage(testbed);
        stage.site().script("session", """
                state() { stty -g; grep flags /proc/$$/fdinfo/[012]; }
                state >before
                jrun "$@" sh -c 'stty raw -echo 2>/dev/null </dev/tty; exit 3'
                state >after
                cmp before after""");

        stage.site()
                .terminal()
                .type("./session " + stage.options() + "; exit\n")
                .await()
                .assertStatus(0);
    }
}
