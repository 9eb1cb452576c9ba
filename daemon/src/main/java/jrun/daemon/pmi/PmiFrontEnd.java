package jrun.daemon.pmi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jrun.daemon.wireup.FrontEnd;
import jrun.daemon.wireup.JobResources;
import jrun.daemon.wireup.LoopbackPort;
import jrun.daemon.wireup.Nodes;
import jrun.daemon.wireup.RankSockets;
import jrun.daemon.wireup.WireUp;
import jrun.net.Entropy;
import jrun.protocol.JobChannel;
import jrun.protocol.Launch;
import jrun.protocol.MpiLibrary;
import org.jspecify.annotations.Nullable;

/**
 * Serves PMI-1 on a port rather than on an inherited descriptor, so that a rank that never asks costs nothing, and one
 * whose wrapper closes descriptors still gets through. A rank names itself by a random id.
 */
public final class PmiFrontEnd extends LoopbackPort implements FrontEnd {
    private static final String KEY_PREFIX = "pmi ";

    private final WireUp wireUp;
    private final JobResources resources;
    private final Map<String, Integer> rankById = new ConcurrentHashMap<>();
    private final Map<Integer, PmiSession> sessions = new HashMap<>();
    private Optional<String> mapping = Optional.empty();
    private boolean used;

    public PmiFrontEnd(JobChannel channel, WireUp wireUp, RankSockets sockets, JobResources resources)
            throws IOException {
        super(channel, sockets);
        this.wireUp = wireUp;
        this.resources = resources;
        open();
    }

    @Override
    public void addVariables(int rank, Map<String, String> environment) {
        String id;
        do {
            id = Integer.toString(ByteBuffer.wrap(Entropy.bytes(Integer.BYTES)).getInt() >>> 1);
        } while (rankById.putIfAbsent(id, rank) != null);
        environment.put("PMI_PORT", address());
        environment.put("PMI_ID", id);
        if (channel.launch().parent().flatMap(Launch.Parent::library).orElse(null) == MpiLibrary.MPICH) {
            environment.put("PMI_SPAWNED", "1");
        }
        // MPICH 5 will not choose between this and PMIx by itself.
        environment.putIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
        if (channel.host().oversubscribed()) {
            environment.putIfAbsent("MPIR_CVAR_POLLS_BEFORE_YIELD", "1");
            environment.putIfAbsent("MPIR_CVAR_ENABLE_HEAVY_YIELD", "1");
        }
    }

    @Override
    protected RankSockets.Session serve(RankSockets.Connection connection) {
        if (!used) {
            used = true;
            int[] nodeOfRank = Nodes.of(channel.outline()).ofRank();
            mapping = ProcessMapping.of(nodeOfRank);
            Segments.ofJob(channel.namespace(), nodeOfRank[channel.ranks()[0]]).forEach(resources::removeAtTheEnd);
        }
        return new PmiSession(this, channel, wireUp, connection);
    }

    @Nullable
    Integer rankOf(String id) {
        return rankById.get(id);
    }

    /** Returns the one on which the rank had initialised before. */
    Optional<PmiSession> replaceSession(int rank, PmiSession latest) {
        return Optional.ofNullable(sessions.put(rank, latest));
    }

    /** PMI's keys have no owner. */
    void put(String key, String value) {
        Segments.announcedBy(value).ifPresent(resources::removeAtTheEnd);
        wireUp.putForJob(KEY_PREFIX + key, value.getBytes(StandardCharsets.ISO_8859_1));
    }

    Optional<String> get(String key) {
        if (key.equals(ProcessMapping.KEY)) {
            return mapping;
        }
        return wireUp.getForJob(KEY_PREFIX + key)
                .map(value -> new String(value, StandardCharsets.ISO_8859_1))
                .or(() -> channel.launch().parent().map(parent -> parent.keys().get(key)));
    }
}
