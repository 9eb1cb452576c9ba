package jrun.os.hardware;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import jrun.os.ProcFiles;

/**
 * Finds a node's GPUs in what their drivers publish, since loading a vendor's library can take seconds. A device that
 * a cgroup or a container withholds is still published there, but its file in {@code /dev} is missing or unreadable.
 */
final class GpuProbe {
    private static final String NVIDIA = "/proc/driver/nvidia/gpus/";
    private static final String AMD = "/sys/class/kfd/kfd/topology/nodes/";

    private final String root;

    GpuProbe(String root) {
        this.root = root;
    }

    Gpus gpus(Map<String, String> environment) {
        List<Gpu> nvidia = nvidia();
        List<Gpu> devices = nvidia.isEmpty() ? amd() : nvidia;
        Gpus.Vendor vendor =
                devices.isEmpty() ? Gpus.Vendor.UNKNOWN : nvidia.isEmpty() ? Gpus.Vendor.AMD : Gpus.Vendor.NVIDIA;
        return new Gpus(vendor, devices, Gpus.visibilityIn(environment), read("/proc/sys/kernel/hostname"));
    }

    private List<Gpu> nvidia() {
        List<Gpu> gpus = new ArrayList<>();
        for (String address : new TreeSet<>(list(NVIDIA))) {
            String information = root + NVIDIA + address + "/information";
            if (isUsable("/dev/nvidia" + ProcFiles.field(information, "Device Minor:"))) {
                // It is all question marks until the GPU has first been used.
                String uuid = ProcFiles.field(information, "GPU UUID:");
                add(gpus, uuid.contains("?") ? "" : uuid, "/sys/bus/pci/devices/" + address);
            }
        }
        return gpus;
    }

    /** The driver's nodes are the processors too, and those have no SIMD units. */
    private List<Gpu> amd() {
        List<Gpu> gpus = new ArrayList<>();
        int nodes = list(AMD).size();
        for (int node = 0; node < nodes; node++) {
            String properties = root + AMD + node + "/properties";
            String device = "renderD" + ProcFiles.field(properties, "drm_render_minor ");
            if (!ProcFiles.field(properties, "simd_count ").matches("0?") && isUsable("/dev/dri/" + device)) {
                add(gpus, "", "/sys/class/drm/" + device + "/device");
            }
        }
        return gpus;
    }

    /** A UUID is right even where CUDA numbers unlike GPUs by their speed. */
    private void add(List<Gpu> gpus, String uuid, String device) {
        String name = uuid.isEmpty() ? Integer.toString(gpus.size()) : uuid;
        gpus.add(new Gpu(name, name, read(device + "/local_cpulist")));
    }

    private boolean isUsable(String device) {
        return new File(root + device).canRead();
    }

    private List<String> list(String directory) {
        return List.of(Objects.requireNonNullElse(new File(root + directory).list(), new String[0]));
    }

    private String read(String file) {
        return ProcFiles.read(root + file).strip();
    }
}
