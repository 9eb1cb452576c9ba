package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** The manual page under man, and the completions under the Tab key. */
@SystemTest
class ManualsIT {
    @Test
    void manShowsThePageWithoutAWarning(Testbed testbed) {
        Requires.programs("man");
        String page = generate(testbed)
                .command("man --warnings=w -M share/man jrun")
                .run()
                .assertSuccess()
                .out();
        assertThat(page).contains("--oob-include LIST", "--stall-notice TIME", "EXIT STATUS");
    }

    @Test
    void bashCompletes(Testbed testbed) {
        Site site = generate(testbed);
        site.write("bashrc", "source share/bash-completion/completions/jrun; jrun() { echo \"<$*>\"; }; echo ready");
        complete(site.terminal().type("exec bash --rcfile bashrc\n"));
    }

    @Test
    void zshCompletes(Testbed testbed) {
        Requires.programs("zsh");
        Site site = generate(testbed);
        site.write(".zshrc", """
                fpath+=($PWD/share/zsh/site-functions); autoload compinit; compinit -uD
                jrun() { echo "<$*>"; }; echo ready
                """);
        complete(site.terminal().type("ZDOTDIR=$PWD exec zsh -d\n"));
    }

    private static void complete(Run terminal) {
        terminal.awaitOut("ready").type("jrun -H n1:2 --overs\t--launcher sl\tprograms.j\t--overs\t\n");
        terminal.awaitOut("<-H n1:2 --oversubscribe --launcher slurm programs.jar --overs>");
        terminal.type("exit\n").await().assertStatus(0);
    }

    private static Site generate(Testbed testbed) {
        Site site = testbed.thisMachine();
        String jar = Checkout.LIB.resolve("jrun.jar").toString();
        site.command("java -cp", jar, "jrun.launcher.cli.Manuals", "share")
                .run()
                .assertSuccess();
        return site;
    }
}
