package jrun.os.hardware;

import java.util.BitSet;
import java.util.List;

/**
 * One GPU of a node.
 *
 * @param name what stands for it in a variable such as {@code CUDA_VISIBLE_DEVICES}
 * @param id the same however it is named, as far as jrun can tell
 * @param cpus the hardware threads near it, as {@link Ranges}; empty if that is unknown
 */
public record Gpu(String name, String id, String cpus) {
    public BitSet nearThreads() {
        return cpus.isEmpty() ? new BitSet() : Ranges.parse(cpus);
    }

    /** Such as {@code 0,1}. */
    public static String list(List<Gpu> gpus) {
        return String.join(",", gpus.stream().map(Gpu::name).toList());
    }
}
