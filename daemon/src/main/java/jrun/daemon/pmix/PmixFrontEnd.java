package jrun.daemon.pmix;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jrun.daemon.pmix.helper.Setup;
import jrun.daemon.wireup.FrontEnd;
import jrun.daemon.wireup.JobResources;
import jrun.daemon.wireup.LoopbackPort;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.protocol.JobChannel;

/** Tells every rank that there is a PMIx server, and makes that true when the first one connects. */
public final class PmixFrontEnd extends LoopbackPort implements FrontEnd {
    /** Each release of libpmix looks for the newest that it knows. */
    private static final List<String> URI_VARIABLES =
            List.of("PMIX_SERVER_URI41", "PMIX_SERVER_URI4", "PMIX_SERVER_URI3", "PMIX_SERVER_URI21");

    /** Open MPI 5 takes this for the old name of the next, and objects if they differ. */
    private static final String VADER_DIRECTORY = "OMPI_MCA_btl_vader_backing_directory";

    private static final String SM_DIRECTORY = "OMPI_MCA_btl_sm_backing_directory";

    private final WireUp wireUp;
    private final JobResources resources;
    private final PmixServer server;
    private final Map<String, String> advice = new ConcurrentHashMap<>();
    private volatile Map<String, String> rankEnvironment = Map.of();

    public PmixFrontEnd(JobChannel channel, WireUp wireUp, RankSockets sockets, JobResources resources)
            throws IOException {
        super(channel, sockets);
        this.wireUp = wireUp;
        this.resources = resources;
        this.server = new PmixServer(
                channel,
                wireUp,
                new Helper(channel, resources, sockets, () -> rankEnvironment),
                (name, value) -> value.equals(advice.get(name)));
        open();
        wireUp.natives().setServer(server);
        // The parent is waiting, so the server and the ranks start side by side.
        Library.ofParent(channel.launch())
                .ifPresent(library ->
                        channel.loop().execute(() -> channel.withOutline(known -> server.start(Optional.of(library)))));
    }

    @Override
    public void addVariables(int rank, Map<String, String> environment) {
        if (rankEnvironment.isEmpty()) {
            rankEnvironment = Map.copyOf(environment);
        }
        environment.put("PMIX_NAMESPACE", channel.namespace());
        environment.put("PMIX_RANK", Integer.toString(rank));
        environment.put("PMIX_HOSTNAME", channel.host().name());
        for (String name : URI_VARIABLES) {
            environment.put(name, channel.namespace() + Setup.SERVER_SUFFIX + ".0;tcp4://" + address());
        }
        environment.put("PMIX_SECURITY_MODE", "native");
        environment.put("PMIX_GDS_MODULE", "hash");
        environment.put("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
        Set<String> given = Set.copyOf(environment.keySet());
        adviseOpenMpi(environment);
        environment.forEach((name, value) -> {
            if (!given.contains(name)) {
                advice.put(name, value);
            }
        });
    }

    private void adviseOpenMpi(Map<String, String> environment) {
        // Open MPI 4 would otherwise take each rank for a job of its own.
        environment.putIfAbsent("OMPI_MCA_schizo", "ompi");
        // The PSM transports want a key that all ranks that talk to each other share.
        String digits = channel.launch().familyId().repeat(2);
        if (digits.length() >= 32) {
            environment.putIfAbsent(
                    "OMPI_MCA_orte_precondition_transports", digits.substring(0, 16) + "-" + digits.substring(16, 32));
        }
        if (channel.launch().ulfm()) {
            environment.put("OMPI_MCA_mpi_ft_enable", "1");
            // Either would leave out a fence, by which the launcher knows that the ranks have wired up.
            environment.put("OMPI_MCA_async_mpi_init", "0");
            environment.put("OMPI_MCA_pmix_base_async_modex", "0");
            // These collectives crash if a rank is dead at the first call on a communicator that spans hosts.
            environment.putIfAbsent("OMPI_MCA_coll_han_priority", "0");
        }
        if (channel.host().oversubscribed()) {
            environment.putIfAbsent("OMPI_MCA_mpi_yield_when_idle", "1");
        }
        Optional<String> swept = resources.sharedMemory();
        if (swept.isPresent()) {
            if (!environment.containsKey(VADER_DIRECTORY) && !environment.containsKey(SM_DIRECTORY)) {
                environment.put(VADER_DIRECTORY, swept.get());
                environment.put(SM_DIRECTORY, swept.get());
            }
            environment.putIfAbsent("OMPI_MCA_osc_sm_backing_directory", swept.get());
            environment.putIfAbsent("OMPI_MCA_osc_rdma_backing_directory", swept.get());
            environment.putIfAbsent("OMPI_MCA_osc_ucx_backing_directory", swept.get());
        }
    }

    public PmixServer server() {
        return server;
    }

    @Override
    protected RankSockets.Session serve(RankSockets.Connection connection) {
        return new PmixRelay(this, channel, connection, wireUp);
    }
}
