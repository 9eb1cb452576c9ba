package jrun.daemon.pmi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jrun.daemon.message.JobChannel;
import jrun.daemon.wireup.FrontEnd;
import jrun.daemon.wireup.LoopbackPort;
import jrun.daemon.wireup.Premises;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.net.Entropy;
import org.jspecify.annotations.Nullable;

/**
 * Serves PMI-1 on a port rather than on an inherited descriptor, so that a rank that never asks costs nothing, and one
 * whose wrapper closes descriptors still gets through. A rank names itself by a random id.
 */
public final class PmiFrontEnd extends LoopbackPort implements FrontEnd {
    private final JobChannel channel;
    private final WireUp wireUp;
    private final Premises premises;
    private final Map<String, Integer> rankById = new ConcurrentHashMap<>();
    private @Nullable PmiJob job;

    public PmiFrontEnd(JobChannel channel, WireUp wireUp, RankSockets sockets, Premises premises) throws IOException {
        super(channel, sockets);
        this.channel = channel;
        this.wireUp = wireUp;
        this.premises = premises;
        open();
    }

    @Override
    public void equip(int rank, Map<String, String> environment) {
        String id;
        do {
            id = Integer.toString(ByteBuffer.wrap(Entropy.bytes(Integer.BYTES)).getInt() >>> 1);
        } while (rankById.putIfAbsent(id, rank) != null);
        environment.put("PMI_PORT", address());
        environment.put("PMI_ID", id);
        // MPICH 5 will not choose between this and PMIx by itself.
        environment.putIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
        if (channel.launch().spec().oversubscribed(channel.host())) {
            environment.putIfAbsent("MPIR_CVAR_POLLS_BEFORE_YIELD", "1");
            environment.putIfAbsent("MPIR_CVAR_ENABLE_HEAVY_YIELD", "1");
        }
    }

    @Override
    protected RankSockets.Session serve(RankSockets.Connection connection) {
        if (job == null) {
            job = new PmiJob(channel, wireUp, premises);
        }
        return new PmiSession(this, job, connection);
    }

    @Nullable
    Integer rankOf(String id) {
        return rankById.get(id);
    }
}
