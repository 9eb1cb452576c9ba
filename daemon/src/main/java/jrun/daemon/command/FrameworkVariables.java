package jrun.daemon.command;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jrun.net.Addresses;
import jrun.protocol.JobChannel;
import jrun.protocol.Launch;
import jrun.protocol.spec.HostSpec;

/** What torchrun gives its workers, or what JAX looks for. Only a variable that an option sets is left as it is. */
public final class FrameworkVariables {
    /** From here up, JAX can tell the port from an Open MPI job's number. Newer releases can be told any port. */
    public static final int FIRST_JAX_PORT = 61_440;

    private static final int JAX_JOB_NUMBERS_PER_PORT = 4096;

    private final Launch launch;
    private final HostSpec host;
    private final int[] ranks;
    private final Coordinator coordinator;

    public FrameworkVariables(JobChannel channel, Coordinator coordinator) {
        this.launch = channel.launch();
        this.ranks = channel.ranks();
        this.coordinator = coordinator;
        this.host = channel.host();
    }

    void addFor(int rank, Map<String, String> environment) {
        int localRank = Arrays.binarySearch(ranks, rank);
        Map<String, Object> variables = switch (launch.framework().orElseThrow()) {
            case TORCH -> torch(rank, localRank, environment);
            case JAX -> jax(localRank);
        };
        variables
                .keySet()
                .removeAll(launch.spec()
                        .programs()
                        .get(launch.spec().programOf(rank))
                        .variables()
                        .keySet());
        variables.forEach((name, value) -> environment.put(name, value.toString()));
    }

    private Map<String, Object> torch(int rank, int localRank, Map<String, String> inherited) {
        int size = launch.spec().size();
        Map<String, Object> variables = new HashMap<>();
        variables.put("TORCH_NCCL_ASYNC_ERROR_HANDLING", 1);
        if (ranks.length > 1) {
            variables.put("OMP_NUM_THREADS", 1);
        }
        // Left to itself, gloo offers the others whatever the host's name resolves to, which may be loopback.
        coordinator.device().ifPresent(device -> variables.put("GLOO_SOCKET_IFNAME", device));
        variables.keySet().removeAll(inherited.keySet());

        variables.put("RANK", rank);
        variables.put("WORLD_SIZE", size);
        variables.put("LOCAL_RANK", localRank);
        variables.put("LOCAL_WORLD_SIZE", ranks.length);
        variables.put("GROUP_RANK", host.number());
        variables.put("GROUP_WORLD_SIZE", launch.members().size());
        variables.put("ROLE_NAME", "default");
        variables.put("ROLE_RANK", rank);
        variables.put("ROLE_WORLD_SIZE", size);
        variables.put("MASTER_ADDR", Addresses.format(coordinator.address().getAddress()));
        variables.put("MASTER_PORT", coordinator.address().getPort());
        variables.put("TORCHELASTIC_RUN_ID", launch.runId());
        variables.put("TORCHELASTIC_RESTART_COUNT", launch.restartCount());
        variables.put("TORCHELASTIC_MAX_RESTARTS", launch.maxRestarts());
        variables.put("TORCHELASTIC_USE_AGENT_STORE", "False");
        return variables;
    }

    /** JAX reads its rank and the size from Open MPI's variables, but only if it finds Open MPI 4's address too. */
    private Map<String, Object> jax(int localRank) {
        String address = Addresses.format(coordinator.address());
        int jobNumber = Math.max(0, coordinator.address().getPort() - FIRST_JAX_PORT) * JAX_JOB_NUMBERS_PER_PORT;
        Map<String, Object> variables = new HashMap<>();
        variables.put("JAX_COORDINATOR_ADDRESS", address);
        variables.put(
                "OMPI_MCA_orte_hnp_uri", jobNumber + (address.startsWith("[") ? ".0;tcp6://" : ".0;tcp://") + address);
        host.binding()
                .gpus()
                .ifPresent(gpus -> variables.put(
                        "JAX_LOCAL_DEVICE_IDS",
                        IntStream.range(localRank * gpus.perRank(), (localRank + 1) * gpus.perRank())
                                .mapToObj(Integer::toString)
                                .collect(Collectors.joining(","))));
        return variables;
    }
}
