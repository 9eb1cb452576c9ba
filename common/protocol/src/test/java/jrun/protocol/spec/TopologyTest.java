package jrun.protocol.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jrun.os.hardware.Gpus;
import jrun.os.hardware.Level;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.NodeProbe;
import jrun.os.hardware.Ranges;
import jrun.os.hardware.Topology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Probing and binding, on machines that are written out as the kernel's files. */
class TopologyTest {
    @TempDir
    Path root;

    /** CPUs alternate between the sockets, and the second threads come after all the first. */
    private void alternatingSockets() throws IOException {
        write("sys/devices/system/cpu/online", "0-7");
        groups("topology/thread_siblings_list", "0,4", "1,5", "2,6", "3,7");
        groups("topology/core_siblings_list", "0,2,4,6", "1,3,5,7");
        cache(2, "0,4", "1,5", "2,6", "3,7");
        cache(3, "0,2,4,6", "1,3,5,7");
        write("sys/devices/system/node/online", "0-1");
        write("sys/devices/system/node/node0/cpulist", "0,2,4,6");
        write("sys/devices/system/node/node1/cpulist", "1,3,5,7");
    }

    @Test
    void coresAreNumberedSocketBySocket() throws Exception {
        alternatingSockets();
        Topology node = probe("0-7").topology();
        assertThat(node.cores()).containsExactly("0,4", "2,6", "1,5", "3,7");
        assertThat(bind(node, Level.CORE, Level.CORE, 1, 2)).containsExactly("0,4", "2,6");
        assertThat(bind(node, Level.SOCKET, Level.CORE, 1, 3)).containsExactly("0,4", "1,5", "2,6");
        assertThat(bind(node, Level.NUMA, Level.NUMA, 1, 2)).containsExactly("0,2,4,6", "1,3,5,7");
        assertThat(node.describe(Ranges.parse("1,5"))).isEqualTo("socket 1, core 2, CPUs 1,5");
    }

    @Test
    void aCpusetMayLeaveOneThreadOfACore() throws Exception {
        alternatingSockets();
        NodeFacts facts = probe("3-5,7");
        assertThat(facts.processors()).isEqualTo(4);
        assertThat(facts.topology().cores()).containsExactly("3,7", "5", "4");
        assertThat(bind(facts.topology(), Level.CORE, Level.CORE, 1, 3)).containsExactly("3,7", "5", "4");
        assertThat(bind(facts.topology(), Level.SOCKET, Level.SOCKET, 1, 3)).containsExactly("3,5,7", "4", "3,5,7");
        assertThatThrownBy(() -> bind(facts.topology(), Level.CORE, Level.CORE, 1, 4))
                .hasMessageStartingWith("cannot bind 4 ranks to a core each: the job may use 3 cores on the node");
        assertThatThrownBy(() -> bind(facts.topology(), Level.SOCKET, Level.CORE, 2, 2))
                .hasMessageContaining("enough for 1");
    }

    @Test
    void oneSocketWithOfflineCpusClusteredCachesAndNumaHoles() throws Exception {
        write("sys/devices/system/cpu/online", "0-1,4-7");
        groups("topology/thread_siblings_list", "0-1", "4", "5", "6", "7");
        groups("topology/core_siblings_list", "0-1,4-7");
        cache(2, "0-1", "4-5", "6-7");
        cache(3, "0-1,4-7");
        write("sys/devices/system/node/online", "0,2,8");
        write("sys/devices/system/node/node0/cpulist", "0-1,6-7");
        write("sys/devices/system/node/node2/cpulist", "");
        write("sys/devices/system/node/node8/cpulist", "4-5");
        assertThat(probe("0-63").topology())
                .isEqualTo(new Topology(
                        List.of("0-1", "6", "7", "4", "5"),
                        List.of("0-1", "6-7", "4-5"),
                        List.of("0-1,4-7"),
                        List.of("0-1,6-7", "4-5"),
                        List.of("0-1,4-7")));
    }

    @Test
    void withoutSysfsEachCpuIsACore() throws IOException {
        Topology node = probe("2-3").topology();
        assertThat(node.cores()).containsExactly("2", "3");
        assertThat(node.sockets()).containsExactly("2-3");
    }

    @Test
    void theTightestMemoryLimitAboveThisProcessCounts() throws IOException {
        write("proc/meminfo", "MemTotal:        4096 kB\nMemFree: 1 kB");
        assertThat(probe("0").memoryBytes()).isEqualTo(4096 * 1024);
        write("proc/self/cgroup", "4:memory:/slurm/job_1\n0::/job_1/step_0/task_0");
        write("sys/fs/cgroup/job_1/step_0/task_0/memory.max", "max");
        write("sys/fs/cgroup/job_1/memory.max", "3000");
        assertThat(probe("0").memoryBytes()).isEqualTo(3000);
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000");
        assertThat(probe("0").memoryBytes()).isEqualTo(2000);
    }

    @Test
    void thisMachineAgreesWithTheJvm() {
        NodeFacts facts = NodeFacts.probe();
        assertThat(facts.processors()).isEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(facts.memoryBytes()).isBetween(Runtime.getRuntime().totalMemory(), 1L << 50);
    }

    private static List<String> bind(Topology node, Level mapBy, Level bindTo, int width, int ranks)
            throws BindingException {
        Binding.Rule rule = new Binding.Mapped(mapBy, 1, bindTo, width, Optional.empty(), false);
        return new Binding(rule, Level.CORE, Optional.empty(), Optional.empty(), false)
                .assign(new NodeFacts(node, 1, 0, Gpus.NONE), new int[ranks], OtherJobs.NONE).stream()
                        .map(Binding.Assignment::threads)
                        .map(Ranges::format)
                        .toList();
    }

    private NodeFacts probe(String allowed) throws IOException {
        write("proc/self/status", "Cpus_allowed:\tff\nCpus_allowed_list:\t" + allowed + "\nMems_allowed:\t1");
        return new NodeProbe(root.toString()).facts(64);
    }

    private void cache(int level, String... groups) throws IOException {
        groups("cache/index" + level + "/shared_cpu_list", groups);
        BitSet cpus = Ranges.parse(String.join(",", groups));
        for (int cpu : cpus.stream().toArray()) {
            write("sys/devices/system/cpu/cpu" + cpu + "/cache/index" + level + "/level", "" + level);
        }
    }

    private void groups(String file, String... groups) throws IOException {
        for (String group : groups) {
            for (int cpu : Ranges.parse(group).stream().toArray()) {
                write("sys/devices/system/cpu/cpu" + cpu + "/" + file, group);
            }
        }
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), content + "\n");
    }
}
