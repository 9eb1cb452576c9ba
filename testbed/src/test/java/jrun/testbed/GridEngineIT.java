package jrun.testbed;

import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

@SystemTest
class GridEngineIT {
    private static Result submit(Site site, String parallelEnvironment, String script) {
        Requires.programs("qsub");
        site.script("job", script);
        return site.shell("qsub -sync y -V -cwd -j y -o out -pe " + parallelEnvironment
                        + " job >/dev/null; status=$?; cat out; exit $status")
                .run();
    }

    private static Site cluster(Testbed testbed) {
        Requires.programs("sge_qmaster", "sge_execd");
        return testbed.cluster("--nodes 2 --grid-engine --node-keys");
    }

    @Test
    void daemonsAreTasksOfTheJobAndAreAccountedFor(Testbed testbed) {
        Site site = cluster(testbed);

        submit(site, "tight 4", """
                        echo $JOB_ID >id
                        jrun --agent-args -oPort=1 sh -c 'echo $(hostname) $(id -G | grep -c " 65[45]")'
""").assertSuccess().assertLines("n1 1", "n1 1", "n2 1", "n2 1");
        site.shell("until qacct -j $(cat id) 2>&1 | grep -c ^hostname | grep -qx 2; do sleep 0.1; done")
                .run()
                .assertSuccess();
    }

    @Test
    void whereTasksAreNotAllowedTheyStartOverSsh(Testbed testbed) {
        submit(cluster(testbed), "loose 2", "jrun sh -c 'echo ${SSH_CONNECTION:+over ssh}.'")
                .assertSuccess()
                .assertLines(".", "over ssh.");
    }
}
