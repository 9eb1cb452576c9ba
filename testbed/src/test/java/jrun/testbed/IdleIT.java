package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** {@code --idle-timeout} with real ranks. The simulation has all that it must not take for idleness. */
@SystemTest
class IdleIT {
    @Test
    @Alone
    void aDeadlockShowsItsStacksAndFails(Testbed testbed) throws IOException {
        Site site = testbed.thisMachine();

        site.jrun("-np 2 --idle-timeout 5s --events life.jsonl programs.jar Stuck")
                .run()
                .assertFailure(124, "printed anything for 5s", "in a fence", "tag 7", "programs.Stuck.main");

        assertThat(Files.readString(site.file("life.jsonl"))).contains("\"cause\":\"idle\"");
    }
}
