package jrun.protocol.spec;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jrun.os.hardware.Gpu;
import jrun.os.hardware.Gpus;

/**
 * How a node's GPUs are divided among its ranks.
 *
 * @param chosen the user's values of {@link Gpus#VARIABLES} for all nodes
 * @param chosenOnLauncher those that hold only for the node with the launcher's host name, as in a batch script
 */
public record GpuRule(int perRank, Map<String, String> chosen, String launcher, Map<String, String> chosenOnLauncher) {

    /** The GPUs that the job may use there, and that no other job has. */
    public List<Gpu> free(Gpus node, OtherJobs others) {
        Map<String, String> variables = new HashMap<>(node.hostName().equals(launcher) ? chosenOnLauncher : Map.of());
        variables.putAll(chosen);
        return node.visibleWith(variables).stream()
                .filter(gpu -> !others.gpus().contains(gpu.id()))
                .toList();
    }

    public int mostRanks(Gpus node, OtherJobs others) {
        return free(node, others).size() / perRank;
    }

    /** For each of so many ranks. */
    List<List<Gpu>> divide(Gpus node, int ranks, OtherJobs others) throws BindingException {
        List<Gpu> free = free(node, others);
        if (ranks > free.size() / perRank) {
            throw new BindingException("too few GPUs: the node has " + free.size() + " free for the job, and its ranks"
                    + " need " + (long) ranks * perRank);
        }
        return IntStream.range(0, ranks)
                .mapToObj(rank -> free.subList(rank * perRank, (rank + 1) * perRank))
                .toList();
    }
}
