package jrun.daemon.pmix;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.daemon.message.JobChannel;
import jrun.daemon.message.PeerMessage;
import jrun.daemon.message.RankExit;
import jrun.daemon.pmix.helper.Setup;
import jrun.daemon.spec.Stream;
import jrun.daemon.wireup.FrontEnd;
import jrun.daemon.wireup.LoopbackPort;
import jrun.daemon.wireup.Premises;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import org.jspecify.annotations.Nullable;

/** Tells every rank that there is a PMIx server, and makes that true when the first one connects. */
public final class PmixFrontEnd extends LoopbackPort implements FrontEnd, Consumer<PeerMessage> {
    /** Each release of libpmix looks for the newest that it knows. */
    private static final List<String> URI_VARIABLES =
            List.of("PMIX_SERVER_URI41", "PMIX_SERVER_URI4", "PMIX_SERVER_URI3", "PMIX_SERVER_URI21");

    /** Open MPI 5 takes this for the old name of the next, and objects if they differ. */
    private static final String VADER_DIRECTORY = "OMPI_MCA_btl_vader_backing_directory";

    private static final String SM_DIRECTORY = "OMPI_MCA_btl_sm_backing_directory";

    private final JobChannel channel;
    private final WireUp wireUp;
    private final RankSockets sockets;
    private final Premises premises;
    private final String namespace;
    private final Output output;
    private final BitSet absentees = new BitSet();
    private volatile Map<String, String> rankEnvironment = Map.of();
    private @Nullable PmixServer server;

    public PmixFrontEnd(JobChannel channel, WireUp wireUp, RankSockets sockets, Premises premises, Output output)
            throws IOException {
        super(channel, sockets);
        this.output = output;
        this.channel = channel;
        this.wireUp = wireUp;
        this.sockets = sockets;
        this.premises = premises;
        this.namespace = "jrun-" + channel.launch().uniqueId();
        open();
        wireUp.natives().serveFetches(this);
    }

    @Override
    public void equip(int rank, Map<String, String> environment) {
        if (rankEnvironment.isEmpty()) {
            rankEnvironment = Map.copyOf(environment);
        }
        environment.put("PMIX_NAMESPACE", namespace);
        environment.put("PMIX_RANK", Integer.toString(rank));
        environment.put("PMIX_HOSTNAME", channel.hostNameOf(rank));
        for (String name : URI_VARIABLES) {
            environment.put(name, namespace + Setup.SERVER_SUFFIX + ".0;tcp4://" + address());
        }
        environment.put("PMIX_SECURITY_MODE", "native");
        environment.put("PMIX_GDS_MODULE", "hash");
        environment.put("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
        adviseOpenMpi(environment);
    }

    private void adviseOpenMpi(Map<String, String> environment) {
        // Open MPI 4 would otherwise take each rank for a job of its own.
        environment.putIfAbsent("OMPI_MCA_schizo", "ompi");
        // The PSM transports want a key that all of a job's ranks share.
        String digits = channel.launch().uniqueId().repeat(2);
        if (digits.length() >= 32) {
            environment.putIfAbsent(
                    "OMPI_MCA_orte_precondition_transports", digits.substring(0, 16) + "-" + digits.substring(16, 32));
        }
        if (channel.launch().spec().oversubscribed(channel.host())) {
            environment.putIfAbsent("OMPI_MCA_mpi_yield_when_idle", "1");
        }
        Optional<String> swept = premises.sharedMemory();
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

    /** Passes a rank's exit on, once it is certain whether the rank finalized. */
    public void afterLastWords(RankExit exit, Consumer<RankExit> then) {
        int rank = exit.rank();
        if (!wireUp.natives().isInitialized(rank) && !wireUp.natives().hasFinalized(rank)) {
            absentees.set(rank);
        }
        if (server == null) {
            then.accept(exit);
        } else {
            server.onExit(exit, then);
        }
    }

    /** Runs {@code then} once what the ranks' library said before they ended has been passed on. */
    public void afterLastMessages(Runnable then) {
        if (server == null) {
            then.run();
        } else {
            server.afterLastMessages(then);
        }
    }

    @Override
    public void accept(PeerMessage fetch) {
        server().onPeerMessage(fetch);
    }

    @Override
    protected RankSockets.Session serve(RankSockets.Connection connection) {
        return new Relay(this, connection, wireUp);
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }

    String namespace() {
        return namespace;
    }

    boolean isLocal(int rank) {
        return rank >= 0 && rank < channel.size() && channel.hostOf(rank) == channel.host();
    }

    /** A rank of this node that has ended without ever initialising, or -1. */
    int absentee() {
        return absentees.nextSetBit(0);
    }

    PmixServer server() {
        if (server == null) {
            server = new PmixServer(
                    this,
                    channel,
                    wireUp,
                    output,
                    new Helper(channel, premises, sockets, namespace, () -> rankEnvironment));
        }
        return server;
    }

    /** Takes what a rank's library has to say to the user. */
    public interface Output {
        void onSaid(int rank, Stream stream, byte[] text, Runnable taken);
    }
}
