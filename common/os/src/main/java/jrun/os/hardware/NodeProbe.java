package jrun.os.hardware;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jrun.os.ProcFiles;

/** Reads a node's facts from {@code /proc} and {@code /sys}. Containers hide parts of both, so all is optional. */
public final class NodeProbe {
    private static final String CPU = "/sys/devices/system/cpu/";
    private static final String NODE = "/sys/devices/system/node/";
    private static final String CGROUP = "/sys/fs/cgroup";
    private static final int MAX_CACHES = 6;

    private final String root;

    /** @param root where the two file systems are found: empty, but for a recorded machine */
    public NodeProbe(String root) {
        this.root = root;
    }

    public NodeFacts facts(int processors) {
        BitSet allowed = numbers(field("/proc/self/status", "Cpus_allowed_list:"));
        BitSet online = numbers(read(CPU + "online"));
        if (allowed.intersects(online)) {
            allowed.and(online);
        } else if (allowed.isEmpty()) {
            allowed.set(0, processors);
        }
        return new NodeFacts(
                topology(allowed),
                Math.min(processors, allowed.cardinality()),
                memoryBytes(),
                new GpuProbe(root).gpus(System.getenv()));
    }

    private Topology topology(BitSet allowed) {
        List<BitSet> sockets = groups(allowed, "topology/core_siblings_list", List.of(allowed));
        List<BitSet> numaNodes = numaNodes(allowed);
        List<BitSet> l3Caches = groups(allowed, cache(allowed, "3"), sockets);
        List<BitSet> cores = groups(allowed, "topology/thread_siblings_list", List.of());
        String l2 = cache(allowed, "2");
        List<BitSet> l2Caches = isPrivate(l2, cores, allowed) ? cores : groups(allowed, l2, cores);

        // The kernel often numbers CPUs alternately across sockets; logical numbers keep neighbours together.
        List<BitSet> ordered = groupedBy(sockets, groupedBy(numaNodes, groupedBy(l3Caches, cores)));
        return new Topology(
                inOrderOf(ordered, cores),
                inOrderOf(ordered, l2Caches),
                inOrderOf(ordered, l3Caches),
                inOrderOf(ordered, numaNodes),
                inOrderOf(ordered, sockets));
    }

    /** Splits the CPUs by a file in which each lists its peers. Without it, by {@code otherwise}, or one by one. */
    private List<BitSet> groups(BitSet allowed, String file, List<BitSet> otherwise) {
        List<BitSet> groups = new ArrayList<>();
        BitSet left = (BitSet) allowed.clone();
        for (int cpu = left.nextSetBit(0); cpu >= 0; cpu = left.nextSetBit(cpu + 1)) {
            BitSet group = peers(cpu, file);
            if (group.isEmpty() && !otherwise.isEmpty()) {
                return otherwise;
            }
            group.set(cpu);
            group.and(left);
            left.andNot(group);
            groups.add(group);
        }
        return groups;
    }

    /** Saves a read per core on the usual machine. Hybrid ones number their clustered cores first or last. */
    private boolean isPrivate(String cache, List<BitSet> cores, BitSet allowed) {
        for (BitSet core : List.of(cores.get(0), cores.get(cores.size() - 1))) {
            BitSet sharing = peers(core.nextSetBit(0), cache);
            sharing.and(allowed);
            if (!sharing.equals(core)) {
                return false;
            }
        }
        return true;
    }

    private BitSet peers(int cpu, String file) {
        return numbers(read(CPU + "cpu" + cpu + "/" + file));
    }

    /** The file that lists who shares the cache of this level; one that does not exist if there is no such cache. */
    private String cache(BitSet allowed, String level) {
        int index = 2;
        String caches = CPU + "cpu" + allowed.nextSetBit(0) + "/cache/index";
        while (index < MAX_CACHES && !read(caches + index + "/level").equals(level)) {
            index++;
        }
        return "cache/index" + index + "/shared_cpu_list";
    }

    private List<BitSet> numaNodes(BitSet allowed) {
        List<BitSet> nodes = new ArrayList<>();
        BitSet left = (BitSet) allowed.clone();
        BitSet online = numbers(read(NODE + "online"));
        for (int node = online.nextSetBit(0); node >= 0; node = online.nextSetBit(node + 1)) {
            BitSet cpus = numbers(read(NODE + "node" + node + "/cpulist"));
            cpus.and(left);
            left.andNot(cpus);
            if (!cpus.isEmpty()) {
                nodes.add(cpus);
            }
        }
        return left.isEmpty() ? nodes : List.of(allowed);
    }

    private static List<BitSet> groupedBy(List<BitSet> groups, List<BitSet> cores) {
        List<BitSet> grouped = new ArrayList<>();
        for (BitSet group : groups) {
            for (BitSet core : cores) {
                if (group.get(core.nextSetBit(0))) {
                    grouped.add(core);
                }
            }
        }
        return grouped;
    }

    private static List<String> inOrderOf(List<BitSet> cores, List<BitSet> objects) {
        List<String> ordered = new ArrayList<>();
        List<BitSet> left = new ArrayList<>(objects);
        for (BitSet core : cores) {
            for (int i = 0; i < left.size(); i++) {
                if (left.get(i).intersects(core)) {
                    ordered.add(Ranges.format(left.remove(i)));
                    break;
                }
            }
        }
        return List.copyOf(ordered);
    }

    /** Schedulers set the limit on the job's cgroup, above the one that this process is in; a JVM looks no higher. */
    private long memoryBytes() {
        long kibibytes = size(field("/proc/meminfo", "MemTotal:").replace("kB", ""));
        long least = kibibytes == Long.MAX_VALUE ? kibibytes : kibibytes * 1024;
        for (String line : read("/proc/self/cgroup").split("\n", -1)) {
            String[] parts = line.split(":", 3);
            if (parts.length < 3) {
                continue;
            }
            if (parts[1].isEmpty()) {
                least = Math.min(least, leastLimit(CGROUP, parts[2], "/memory.max"));
            } else if (parts[1].contains("memory")) {
                least = Math.min(least, leastLimit(CGROUP + "/" + parts[1], parts[2], "/memory.limit_in_bytes"));
            }
        }
        return least;
    }

    private long leastLimit(String mount, String group, String file) {
        long least = Long.MAX_VALUE;
        for (int end = group.length(); end >= 0; end = group.lastIndexOf('/', end - 1)) {
            least = Math.min(least, size(read(mount + group.substring(0, end) + file)));
        }
        return least;
    }

    private static long size(String text) {
        try {
            return text.isEmpty() || text.equals("max") ? Long.MAX_VALUE : Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            return Long.MAX_VALUE;
        }
    }

    private static BitSet numbers(String list) {
        return list.isEmpty() ? new BitSet() : Ranges.parse(list);
    }

    private String field(String file, String label) {
        return ProcFiles.field(root + file, label);
    }

    private String read(String file) {
        return ProcFiles.read(root + file).strip();
    }
}
