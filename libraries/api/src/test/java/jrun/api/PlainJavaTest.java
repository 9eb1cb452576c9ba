package jrun.api;

import static jrun.api.JobTest.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainJavaTest {
    @Test
    void aLoneProcessIsRankZeroOfOneAsOftenAsItLikes() {
        Membership membership = membership("SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=1 PMI_SIZE=1");
        for (int round = 0; round < 2; round++) {
            try (Job job = new Job(membership)) {
                assertThat(List.of(job.rank(), job.size(), job.localRank(), job.localSize()))
                        .containsExactly(0, 1, 0, 1);
                assertThat(job.host(0)).isNotBlank();
                assertThat(job.get(0, "key")).isEmpty();
                byte[] value = {1};
                job.put("key", value);
                value[0] = 2;
                job.fence();
                assertThat(job.get(0, "key").orElseThrow()).containsExactly(1);
                job.send(0, 3, new byte[10 << 20]);
                assertThat(job.receive(Job.ANY_SOURCE, 3).payload()).hasSize(10 << 20);
                assertThat(job.receive(Job.ANY_SOURCE, 3, Duration.ofSeconds(Long.MIN_VALUE)))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "SLURM_STEP_NUM_TASKS=4, one of 4 tasks by srun",
        "PMI_SIZE=2, jrun -np 2",
        "OMPI_COMM_WORLD_SIZE=3, Open MPI's mpirun",
        "JRUN_SIZE=2 PMI_SIZE=2, JRUN_SOCKET is not set",
        "JRUN_SOCKET=s, JRUN_RANK",
        "JRUN_SOCKET=s JRUN_RANK=0 JRUN_SIZE=1 PMI_RANK=0 PMI_SIZE=2, inside rank 0 of a jrun job",
        "JRUN_SOCKET=s JRUN_RANK=0 JRUN_SIZE=2 OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2, inside rank 0",
    })
    void oneOfSeveralTasksOfAnotherLauncherIsRefused(String variables, String words) {
        fails(() -> new Job(membership(variables)), words);
    }

    private static Membership membership(String variables) {
        Map<String, String> environment = new HashMap<>();
        for (String variable : variables.split(" ")) {
            environment.put(variable.split("=")[0], variable.split("=")[1]);
        }
        return new Membership(environment, InboxLimits.forThisJvm());
    }
}
