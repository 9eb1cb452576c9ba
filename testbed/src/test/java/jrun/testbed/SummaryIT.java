package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

@SystemTest
class SummaryIT {
    @Test
    void theRankThatTakesMostMemoryAndTimeIsNamed(Testbed testbed) {
        Site site = testbed.cluster();
        site.script("rank", """
                [ $JRUN_RANK = 2 ] || exec sleep 0.5
                perl -e '$big = "x" x (100 << 20); 1 while (times)[0] < 1; sleep 1'""");

        Result result =
                site.jrun("--summary --events events -H n1:2,n2:2 ./rank").run().assertStatus(0);

        assertThat(result.err())
                .containsPattern("\n  2 +n2 .* high CPU time, high peak memory\n")
                .contains("0-1,3");
        Matcher event = Pattern.compile(
                        "\"rank\":2,.*\"wall_millis\":(\\d+),\"cpu_millis\":(\\d+),\"peak_resident_bytes\":(\\d+)")
                .matcher(Io.read(site.file("events")));
        assertThat(event.find()).isTrue();
        assertThat(Long.parseLong(event.group(1))).isGreaterThan(1900);
        assertThat(Long.parseLong(event.group(2))).isGreaterThan(500);
        assertThat(Long.parseLong(event.group(3)) >> 20).isBetween(100L, 250L);
    }
}
