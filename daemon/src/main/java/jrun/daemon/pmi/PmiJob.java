package jrun.daemon.pmi;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import jrun.daemon.message.JobChannel;
import jrun.daemon.wireup.Nodes;
import jrun.daemon.wireup.Premises;
import jrun.daemon.wireup.WireUp;

/** What a node's PMI sessions share: the job's name, and its key space, in which keys have no owner. */
final class PmiJob {
    static final int MAX_NAME_LENGTH = 256;
    static final int MAX_KEY_LENGTH = 64;
    static final int MAX_VALUE_LENGTH = 1024;

    private static final String KEY_PREFIX = "pmi ";

    private final JobChannel channel;
    private final WireUp wireUp;
    private final Premises premises;
    private final Optional<String> mapping;

    PmiJob(JobChannel channel, WireUp wireUp, Premises premises) {
        this.channel = channel;
        this.wireUp = wireUp;
        this.premises = premises;
        Nodes nodes = Nodes.of(channel.launch().spec());
        this.mapping = ProcessMapping.of(nodes.ofRank());
        Segments.ofJob(name(), nodes.ofRank()[channel.ranks()[0]]).forEach(premises::removeAtTheEnd);
    }

    JobChannel channel() {
        return channel;
    }

    WireUp wireUp() {
        return wireUp;
    }

    /** MPICH names its shared memory after it, so no two jobs may have the same. */
    String name() {
        return "jrun-" + channel.launch().uniqueId();
    }

    void put(String key, String value) {
        Segments.announcedBy(value).ifPresent(premises::removeAtTheEnd);
        wireUp.put(WireUp.JOB, KEY_PREFIX + key, value.getBytes(StandardCharsets.ISO_8859_1));
    }

    Optional<String> get(String key) {
        if (key.equals(ProcessMapping.KEY)) {
            return mapping;
        }
        return wireUp.get(WireUp.JOB, WireUp.JOB, KEY_PREFIX + key)
                .map(value -> new String(value, StandardCharsets.ISO_8859_1));
    }
}
