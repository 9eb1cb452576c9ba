package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Io;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** There is no GPU here. Slurm's stand-in devices, and files as a driver would publish them, take their place. */
@SystemTest
class GpusIT {
    @Test
    void ranksDivideWhatSlurmHasGrantedOnEachNode(Testbed testbed) {
        Site site = testbed.cluster("--nodes 2 --slurm --gpus");
        site.allocate("-N2 --ntasks-per-node=2 --gres=gpu:2");

        site.jrun("--gpus-per-proc 1 sh -c", "echo $(hostname) $CUDA_VISIBLE_DEVICES $ROCR_VISIBLE_DEVICES")
                .run()
                .assertSuccess()
                .assertLines("n1 0 0", "n1 1 1", "n2 0 0", "n2 1 1");
        site.jrun("--gpus-per-proc 2 -l printenv CUDA_VISIBLE_DEVICES")
                .run()
                .assertSuccess()
                .assertLines("[0] 0,1", "[1] 0,1");
        site.jrun("--gpus-per-proc 2 --hydra-placement -np 2 hostname")
                .run()
                .assertSuccess()
                .assertLines("n1", "n2");
        site.jrun("--gpus-per-proc 2 -np 3 true").run().assertFailure(2, "too few GPUs for 3 ranks", "n1:1, n2:1");
    }

    @Test
    void aRankIsBoundNearTheGpuThatTheDriverLists(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell("""
                        mount -t tmpfs tmpfs /proc/driver && mount -t tmpfs tmpfs /sys/bus || exit
                        cpu=$(awk -F'[-,\\t]' '/^Cpus_allowed_list/ { print $NF }' /proc/self/status)
                        driver=/proc/driver/nvidia/gpus/0000:3b:00.0 device=/sys/bus/pci/devices/0000:3b:00.0
                        mkdir -p $driver $device
                        printf 'GPU UUID: \\t GPU-5fd4\\nDevice Minor: \\t 0\\n' >$driver/information
                        echo $cpu | tee cpu >$device/local_cpulist
                        mkdir /var/tmp/dev && cp -a /dev/{null,zero,*random,fd,std*,tty} /var/tmp/dev
                        mkdir /var/tmp/dev/shm && mount --bind /dev/shm /var/tmp/dev/shm && : >/var/tmp/dev/nvidia0
                        mount --rbind /var/tmp/dev /dev
                        """).on(site.host("n1")).run().assertSuccess();
        String cpu = Io.read(site.file("cpu")).strip();

        site.jrun("-H n1:2 --gpus-per-proc 1 --bind-to hwthread --report-bindings printenv CUDA_VISIBLE_DEVICES")
                .run()
                .assertFailure(0, "CPU " + cpu + ", and has GPU GPU-5fd4")
                .assertLines("GPU-5fd4");
        assertThat(site.jrun("--doctor -H n1").run().assertSuccess().out()).containsPattern("n1 +GPU-5fd4 +" + cpu);
    }

    @Test
    void jobsOfAPoolTakeTurnsOnItsGpus(Testbed testbed) {
        Site site = testbed.thisMachine();
        site.script(
                "job",
                "mkdir gpu$CUDA_VISIBLE_DEVICES && touch used$CUDA_VISIBLE_DEVICES && sleep 0.1 && rmdir"
                        + " gpu$CUDA_VISIBLE_DEVICES");

        site.jrun(
                        "--pool -H localhost:6 -- sh -c",
                        "seq 12 | xargs -P 6 -n 1 jrun -np 1 --gpus-per-proc 1 ./job && ls -d used*")
                .env("CUDA_VISIBLE_DEVICES", "4,7")
                .run()
                .assertSuccess()
                .assertLines("used4", "used7");
    }

    @Test
    void aFrameworksRanksFindTheirGpusByLocalRank(Testbed testbed) {
        testbed.thisMachine()
                .jrun(
                        "--framework jax -np 2 --gpus-per-proc 2 sh -c",
                        "echo $CUDA_VISIBLE_DEVICES $JAX_LOCAL_DEVICE_IDS")
                .env("CUDA_VISIBLE_DEVICES", "7,6,5,4,3")
                .run()
                .assertSuccess()
                .assertLines("7,6,5,4 0,1", "7,6,5,4 2,3");
    }
}
