package jrun.os.hardware;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A node's GPUs, and which of them its daemon was told to keep to.
 *
 * @param devices those that the daemon may open, in the order in which their runtime numbers them
 * @param visibility those of {@link #VARIABLES} that the daemon has
 * @param hostName what the node calls itself
 */
public record Gpus(Vendor vendor, List<Gpu> devices, Map<String, String> visibility, String hostName) {
    public static final Gpus NONE = new Gpus(Vendor.UNKNOWN, List.of(), Map.of(), "");

    private static final String CUDA = "CUDA_VISIBLE_DEVICES";
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";
    private static final String HIP = "HIP_VISIBLE_DEVICES";

    /** Each of these hides the GPUs that it does not list. */
    public static final List<String> VARIABLES = List.of(CUDA, ROCR, HIP, "ZE_AFFINITY_MASK", "GPU_DEVICE_ORDINAL");

    /** Whose driver the node has. */
    public enum Vendor {
        NVIDIA,
        AMD,
        UNKNOWN
    }

    /** Those of {@link #VARIABLES} that an environment has. */
    public static Map<String, String> visibilityIn(Map<String, String> environment) {
        Map<String, String> found = new HashMap<>();
        for (String name : VARIABLES) {
            if (environment.containsKey(name)) {
                found.put(name, environment.get(name));
            }
        }
        return found;
    }

    /** The GPUs that a process sees if it has these variables on top of the daemon's. */
    public List<Gpu> visibleWith(Map<String, String> chosen) {
        Map<String, String> variables = new HashMap<>(visibility);
        variables.putAll(chosen);
        List<String> order = switch (vendor) {
            case NVIDIA -> List.of(CUDA);
            case AMD -> List.of(ROCR, HIP, CUDA);
            case UNKNOWN -> VARIABLES;
        };
        List<String> lists =
                order.stream().map(variables::get).filter(Objects::nonNull).toList();
        if (lists.isEmpty()) {
            return devices;
        }
        List<Gpu> visible = select(devices, lists.get(0), true);
        // HIP numbers what ROCr has left. Slurm gives both the same list, and means it once.
        boolean layered = vendor == Vendor.AMD && variables.containsKey(ROCR) && lists.size() > 1;
        return layered && !lists.get(1).equals(lists.get(0)) ? select(visible, lists.get(1), false) : visible;
    }

    /** Leaves a process with this environment only these GPUs, in this order. */
    public void restrict(Map<String, String> environment, List<Gpu> gpus) {
        List<String> names = switch (vendor) {
            case NVIDIA -> List.of(CUDA);
            case AMD -> List.of(ROCR);
            case UNKNOWN -> VARIABLES.stream().filter(environment::containsKey).toList();
        };
        environment.keySet().removeAll(VARIABLES);
        (names.isEmpty() ? List.of(CUDA) : names).forEach(name -> environment.put(name, Gpu.list(gpus)));
    }

    /** As in CUDA, the list ends at the first entry that names no GPU, such as {@code -1}. */
    private List<Gpu> select(List<Gpu> from, String list, boolean keepNames) {
        Map<String, Gpu> selected = new LinkedHashMap<>();
        for (String item : list.split(",", -1)) {
            String entry = item.strip();
            Optional<Gpu> known = find(from, entry);
            boolean opaque = entry.startsWith("MIG-") || (vendor == Vendor.UNKNOWN && entry.matches("GPU-.+|[\\d.]+"));
            if (known.isEmpty() && !opaque) {
                break;
            }
            Gpu gpu = known.orElse(new Gpu(entry, entry, ""));
            selected.putIfAbsent(gpu.id(), keepNames ? new Gpu(entry, gpu.id(), gpu.cpus()) : gpu);
        }
        return List.copyOf(selected.values());
    }

    /** By its number, or by the beginning of its UUID. */
    private static Optional<Gpu> find(List<Gpu> from, String entry) {
        if (entry.matches("\\d{1,6}")) {
            return from.stream().skip(Integer.parseInt(entry)).findFirst();
        }
        return from.stream()
                .filter(gpu -> entry.startsWith("GPU-") && gpu.id().startsWith(entry))
                .findFirst();
    }
}
