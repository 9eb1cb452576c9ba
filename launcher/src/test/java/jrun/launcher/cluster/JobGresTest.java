package jrun.launcher.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class JobGresTest {
    private static final String JOBS = """
            JobId=8 ArrayJobId=7 ArrayTaskId=0 JobName=other
                 Nodes=n1 CPU_IDs=0 Mem=100 GRES=gpu:1(IDX:3)

            JobId=7 ArrayJobId=7 ArrayTaskId=1 JobName=ours
               NumNodes=4 NumCPUs=5
               JOB_GRES=gpu:7
                 Nodes=n[1-2] CPU_IDs=0-3 Mem=400 GRES=gpu:a100:2(IDX:0,2),gpu:v100:1(IDX:1),nic(CNT:2)
                 Nodes=n3 CPU_IDs=0 Mem=100 GRES=gpu:1(IDX:0)

            JobId=9 HetJobId=7 HetJobOffset=1
                 Nodes=n4 CPU_IDs=0 Mem=100 GRES=
            """;

    @Test
    void eachNodeAsksForAllThatThisJobHasThere() {
        assertThat(JobGres.parse(JOBS, "7").byHost())
                .isEqualTo(Map.of("n1", "gpu:3,nic:2", "n2", "gpu:3,nic:2", "n3", "gpu:1", "n4", "none"));
    }

    @Test
    void aJobWithNoGpusAsksForNothing() {
        assertThat(JobGres.parse(JOBS, "9").of("n4")).isEmpty();
    }
}
