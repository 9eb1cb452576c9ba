package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Io;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rank has printed is in the log even if it never gets to flush it. */
@SystemTest
class HeldOutputIT {
    private static final String IN_C = """
            #include <signal.h>
            #include <stdio.h>
            int main(void) { puts("last words"); raise(SIGKILL); }
            """;
    private static final String IN_FORTRAN = "print '(a)', 'last words'\ncall kill(getpid(), 9)\nend\n";
    private static final String IN_PYTHON = "import os\nprint('last words')\nos.kill(os.getpid(), 9)\n";

    @ParameterizedTest
    @CsvSource({"gcc, last.c, ./a.out", "gfortran, last.f90, ./a.out", "true, last.py, /usr/bin/python3 last.py"})
    void alsoWhenStdoutIsAFile(String compiler, String source, String program, Testbed testbed) {
        Requires.programs(compiler, "python3");
        Site site = testbed.thisMachine();
        site.write("last.c", IN_C);
        site.write("last.f90", IN_FORTRAN);
        site.write("last.py", IN_PYTHON);
        site.command(compiler + " " + source).run().assertSuccess();

        site.shell("jrun -np 1 " + program + " >log").run().assertFailure(137, "rank 0");

        assertThat(Io.read(site.file("log"))).isEqualTo("last words\n");
    }
}
