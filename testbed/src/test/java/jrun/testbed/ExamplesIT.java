package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first things that a newcomer types. */
@SystemTest
class ExamplesIT {
    @Test
    void aFreshCheckoutBuildsItselfAndRuns(Testbed testbed) {
        Requires.programs("mvn");
        Site site = testbed.thisMachine();
        site.shell("tar -C \"$FROM\" --exclude=target --exclude=.git -c . | tar -x")
                .env("FROM", Checkout.ROOT.toString())
                .run()
                .assertSuccess();

        Result first = site.command("bin/jrun -np 4 examples/target/examples.jar pi")
                .env("XDG_CACHE_HOME", site.directory() + "/cache")
                .start()
                .closeStdin()
                .await(Duration.ofMinutes(5));

        assertThat(first.assertStatus(0).lines()).singleElement().asString().startsWith("pi is about 3.14159");
    }

    @Test
    void helloNamesEachRankAndItsHost(Testbed testbed) {
        testbed.cluster()
                .jrun("-H head,n1:2 examples.jar hello")
                .run()
                .assertSuccess()
                .assertLines(
                        "hello from rank 0 of 3 on head",
                        "hello from rank 1 of 3 on n1",
                        "hello from rank 2 of 3 on n1");
    }

    /** In the cluster, because the ring listens on the host's own addresses. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jrun -np 4",
                "jrun --launcher fork -H a:2,b:2",
                "jrun -H n1:2,n2:2",
                "salloc --quiet -N2 --ntasks-per-node=2 jrun"
            })
    void theTokenGoesRound(String launch, Testbed testbed) {
        testbed.cluster()
                .command(launch + " examples.jar ring")
                .run()
                .assertSuccess()
                .assertLines("token went round 4 ranks");
    }

    @Test
    void underPlainJavaAProgramIsTheOnlyRank(Testbed testbed) {
        testbed.thisMachine()
                .shell("java -cp \"$(jrun --print-classpath):programs.jar\" jrun.testbed.programs.Unclosed")
                .run()
                .assertSuccess()
                .assertLines("rank 0 of 1");
    }
}
