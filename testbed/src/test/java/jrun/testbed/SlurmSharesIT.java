package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every node of a Slurm job is treated alike. The GPUs are Slurm's stand-ins, with no device behind them. */
@SystemTest
class SlurmSharesIT {
    private static final String CLUSTER = "--nodes 2 --slurm --gpus";
    private static final String SHOW_GPUS = "jrun -N 1 sh -c 'echo $(hostname) $CUDA_VISIBLE_DEVICES'";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            --ntasks-per-node=4 --gpus-per-task=1              | 0,1,2,3 | 0,1,2,3
            --ntasks-per-node=2 --gpus=8                       | 0,1,2,3 | 0,1,2,3
            --ntasks=8 --ntasks-per-gpu=2                      | 0,1     | 0,1
            --gres=gpu:fake:3 --mem-per-gpu=1000               | 0,1,2   | 0,1,2
            --exclusive --gres=gpu:1                           | 0,1,2,3 | 0,1,2,3
            --ntasks=5 --gpus-per-task=fake:1                  | 0,1,2,3 | 0
            """)
    void ranksSeeAllOfTheJobsGpusOnTheirNode(String request, String first, String second, Testbed testbed) {
        batch(testbed.cluster(CLUSTER), "-N2 " + request, SHOW_GPUS)
                .assertSuccess()
                .assertLines("n1 " + first, "n2 " + second);
    }

    @Test
    void alsoFromALoginHostThatHasAnOuterJobsVariables(Testbed testbed) {
        Site site = testbed.cluster(CLUSTER);
        site.allocate("-N2 --ntasks=5 --gpus-per-task=1 --mem-per-cpu=1000");

        site.shell(SHOW_GPUS)
                .env("CUDA_VISIBLE_DEVICES", "7")
                .env("SLURM_MEM_PER_NODE", "6000")
                .env("SLURM_MEM_PER_GPU", "50")
                .env("SLURM_GPUS", "16")
                .run()
                .assertSuccess()
                .assertLines("n1 0,1,2,3", "n2 0");
    }

    @Test
    void whatTheBatchScriptConfinesJrunToHoldsOnItsNodeAlone(Testbed testbed) {
        String show = "echo $(hostname) $CUDA_VISIBLE_DEVICES $(nice) $(($(nproc) == 1))";

        batch(
                        testbed.cluster(CLUSTER),
                        "-N2 -n2 --gres=gpu:2",
                        "CUDA_VISIBLE_DEVICES=1 nice -n 5 taskset -c 0 jrun sh -c '" + show + "'")
                .assertSuccess()
                .assertLines("n1 1 5 1", "n2 0,1 0 " + (Runtime.getRuntime().availableProcessors() == 1 ? 1 : 0));
    }

    @Test
    void ranksHaveTheBatchScriptsVariables(Testbed testbed) {
        String nodesOwn = "^SLURM_(NODEID|PROCID|GTIDS|TASK_PID|TOPOLOGY_ADDR|STEP_?ID)=";
        String show = "env | grep -E '^(SLURM_|SRUN_|LC_ALL|_JAVA)' | grep -vE '" + nodesOwn + "' | sort | xargs";
        Site site = testbed.cluster(CLUSTER);
        site.script("show", show);

        Result result = batch(site, "-N2 --ntasks-per-node=2 --gpus-per-task=1 --mem=500", "./show; jrun -N 1 ./show");

        assertThat(result.assertSuccess().lines())
                .hasSize(3)
                .containsOnly(result.lines().get(0));
        assertThat(result.out()).contains("SLURM_NTASKS=4", "SLURM_MEM_PER_NODE=500", "SLURM_JOB_GPUS=0,1");
    }

    /** Only 22.05 runs here, so a script stands in for the srun of the others, and records what it was given. */
    @ParameterizedTest(name = "Slurm {0}")
    @CsvSource({"20.11.9, true", "21.08.8, true", "23.02.7, true", "23.11.4, false", "25.11.0, false"})
    void theStepFollowsEachReleasesRules(String version, boolean asksForGpus, Testbed testbed) {
        Site site = testbed.cluster(CLUSTER);
        site.script(
                "bin/srun",
                "[[ $1 != --version ]] || exec echo slurm " + version + "\necho \"$@\" >words; env >variables; exit 1");
        site.allocate("-N2 --ntasks-per-node=2 --gpus-per-task=1");
        List<String> misleading = List.of(
                "SLURM_TRES_BIND",
                "SLURM_GPU_BIND",
                "SLURM_TRES_PER_TASK",
                "SRUN_INPUT",
                "SRUN_OUTPUT",
                "SRUN_ERROR",
                "SLURM_MEM_PER_NODE",
                "SLURM_MEM_PER_CPU",
                "SLURM_MEM_PER_GPU",
                "SLURM_GPUS",
                "ROCR_VISIBLE_DEVICES");
        Command launch = site.shell("PATH=$PWD/bin:$PATH jrun true");
        misleading.forEach(name -> launch.env(name, "1"));

        launch.run().assertFailure(125, "srun");

        String words = Io.read(site.file("words"));
        assertThat(words).contains("--nodes=2 ", "--overlap", "--mem=0");
        assertThat(words.contains("--gres=gpu:2 ")).isEqualTo(asksForGpus);
        assertThat(Io.read(site.file("variables")).lines())
                .contains("SLURM_EXTERNAL_LAUNCHER=1")
                .noneMatch(line -> misleading.contains(line.split("=", 2)[0]));
    }

    private static Result batch(Site site, String request, String commands) {
        site.script("batch", "{ " + commands + "; } >out 2>err; echo $? >status.new; mv status.new status");
        site.command("sbatch --quiet " + request + " batch").run().assertSuccess();
        site.awaitFile("status");
        return site.shell("cat out; cat err >&2; exit $(<status)").run();
    }
}
