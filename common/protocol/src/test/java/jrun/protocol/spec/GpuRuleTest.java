package jrun.protocol.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.hardware.Gpu;
import jrun.os.hardware.Gpus;
import jrun.os.hardware.Level;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.NodeProbe;
import jrun.os.hardware.Ranges;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding and dividing GPUs, on machines that are written out as their drivers' files. */
class GpuRuleTest {
    @TempDir
    Path root;

    /** Two sockets of two cores. The first two GPUs are at the second socket. */
    @BeforeEach
    void twoSockets() throws IOException {
        write("proc/self/status", "Cpus_allowed_list:\t0-3");
        write("sys/devices/system/cpu/online", "0-3");
        for (int cpu = 0; cpu < 4; cpu++) {
            write("sys/devices/system/cpu/cpu" + cpu + "/topology/core_siblings_list", cpu < 2 ? "0-1" : "2-3");
        }
    }

    private void nvidia() throws IOException {
        for (int gpu = 0; gpu < 4; gpu++) {
            String address = "0000:" + (gpu + 1) + "b:00.0";
            write(
                    "proc/driver/nvidia/gpus/" + address + "/information",
                    "Model: \t\t A100\nGPU UUID: \t GPU-" + gpu + "abc\nDevice Minor: \t " + (3 - gpu));
            write("sys/bus/pci/devices/" + address + "/local_cpulist", gpu < 2 ? "2-3" : "0-1");
            write("dev/nvidia" + gpu, "");
        }
    }

    private void amd() throws IOException {
        write("sys/class/kfd/kfd/topology/nodes/0/properties", "cpu_cores_count 4\nsimd_count 0\ndrm_render_minor 0");
        for (int gpu = 0; gpu < 4; gpu++) {
            write(
                    "sys/class/kfd/kfd/topology/nodes/" + (gpu + 1) + "/properties",
                    "simd_count 440\ndrm_render_minor " + (128 + gpu));
            write("sys/class/drm/renderD" + (128 + gpu) + "/device/local_cpulist", gpu < 2 ? "2-3" : "0-1");
            write("dev/dri/renderD" + (128 + gpu), "");
        }
    }

    @Test
    void eachRankGetsACoreNearItsGpu() throws Exception {
        nvidia();
        assertThat(assign(1, 4, Map.of(), OtherJobs.NONE))
                .containsExactly("GPU-0abc on 2", "GPU-1abc on 3", "GPU-2abc on 0", "GPU-3abc on 1");
        assertThat(assign(2, 2, Map.of(), OtherJobs.NONE))
                .containsExactly("GPU-0abc,GPU-1abc on 2", "GPU-2abc,GPU-3abc on 0");
    }

    @Test
    void theUsersListKeepsItsOrderAndItsNames() throws Exception {
        nvidia();
        assertThat(assign(1, 2, Map.of("CUDA_VISIBLE_DEVICES", "3, GPU-0"), OtherJobs.NONE))
                .containsExactly("3 on 0", "GPU-0 on 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "NoDevFiles", "4,0", "0,-1,1", "0,0"})
    void aListEndsWhereCudaWouldEndIt(String list) throws Exception {
        nvidia();
        assertThatThrownBy(() -> assign(1, 2, Map.of("CUDA_VISIBLE_DEVICES", list), OtherJobs.NONE))
                .hasMessageStartingWith("too few GPUs");
    }

    @Test
    void aWithheldDeviceIsNotNumbered() throws Exception {
        nvidia();
        Files.delete(root.resolve("dev/nvidia3"));
        Files.delete(root.resolve("dev/nvidia2"));
        assertThat(assign(1, 1, Map.of("CUDA_VISIBLE_DEVICES", "0"), OtherJobs.NONE))
                .containsExactly("0 on 0");
    }

    @Test
    void anotherJobsGpuAndCoresAreAvoidedUnderAnyName() throws Exception {
        nvidia();
        OtherJobs others = new OtherJobs(2, List.of("2", "3"), List.of("GPU-0abc"));
        assertThat(assign(1, 1, Map.of("CUDA_VISIBLE_DEVICES", "0,1"), others)).containsExactly("1 on 0");
    }

    @Test
    void hipNumbersWhatRocrHasLeftUnlessBothSayTheSame() throws Exception {
        amd();
        assertThat(assign(1, 1, Map.of("ROCR_VISIBLE_DEVICES", "1,2", "HIP_VISIBLE_DEVICES", "1"), OtherJobs.NONE))
                .containsExactly("2 on 0");
        Map<String, String> slurms =
                new HashMap<>(Map.of("ROCR_VISIBLE_DEVICES", "1,2", "CUDA_VISIBLE_DEVICES", "1,2"));
        assertThat(assign(1, 2, slurms, OtherJobs.NONE)).containsExactly("1 on 2", "2 on 0");

        Gpus gpus = new NodeProbe(root.toString()).facts(4).gpus();
        gpus.restrict(slurms, gpus.devices().subList(2, 3));
        assertThat(slurms).isEqualTo(Map.of("ROCR_VISIBLE_DEVICES", "2"));
    }

    private List<String> assign(int perRank, int ranks, Map<String, String> chosen, OtherJobs others)
            throws BindingException {
        Binding.Rule rule = new Binding.Mapped(Level.CORE, 1, Level.CORE, 1, Optional.empty(), false);
        GpuRule gpus = new GpuRule(perRank, chosen, "launcher", Map.of());
        NodeFacts probed = new NodeProbe(root.toString()).facts(4);
        // This machine's own variables are no part of the test.
        Gpus devices = new Gpus(probed.gpus().vendor(), probed.gpus().devices(), Map.of(), "node");
        return new Binding(rule, Level.CORE, Optional.empty(), Optional.of(gpus), false)
                .assign(new NodeFacts(probed.topology(), 4, 0, devices), new int[ranks], others).stream()
                        .map(rank -> Gpu.list(rank.gpus()) + " on " + Ranges.format(rank.threads()))
                        .toList();
    }

    private void write(String file, String content) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), content + "\n");
    }
}
