package jrun.daemon.pmix.helper;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jrun.daemon.message.JobChannel;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.wireup.Nodes;

/**
 * The daemon's first word to the helper: all that libpmix needs to know of the job.
 *
 * @param directory private to the job
 * @param clientPort the one port from which libpmix may be reached
 * @param node this one, among {@code nodes}
 */
public record Setup(
        String namespace,
        String library,
        String directory,
        int clientPort,
        int universeSize,
        int node,
        Nodes nodes,
        List<Integer> programSizes) {

    /** Makes the server's own namespace out of the job's. */
    public static final String SERVER_SUFFIX = "-server";

    public static Setup of(JobChannel channel, String namespace, String library, String directory, int clientPort) {
        JobSpec spec = channel.launch().spec();
        Nodes nodes = Nodes.of(spec);
        int universeSize = Math.max(spec.slots().total(), channel.size());
        int node = nodes.ofRank()[channel.ranks()[0]];
        return new Setup(namespace, library, directory, clientPort, universeSize, node, nodes, spec.programSizes());
    }

    int size() {
        return nodes.ofRank().length;
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(namespace);
        out.writeUTF(library);
        out.writeUTF(directory);
        out.writeInt(clientPort);
        out.writeInt(universeSize);
        out.writeInt(node);
        out.writeInt(nodes.names().size());
        for (String name : nodes.names()) {
            out.writeUTF(name);
        }
        out.writeInt(size());
        for (int each : nodes.ofRank()) {
            out.writeInt(each);
        }
        out.writeInt(programSizes.size());
        for (int each : programSizes) {
            out.writeInt(each);
        }
    }

    static Setup read(DataInput in) throws IOException {
        return new Setup(
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                readNodes(in),
                readSizes(in));
    }

    private static Nodes readNodes(DataInput in) throws IOException {
        List<String> names = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            names.add(in.readUTF());
        }
        int[] ofRank = new int[in.readInt()];
        for (int rank = 0; rank < ofRank.length; rank++) {
            ofRank[rank] = in.readInt();
        }
        return new Nodes(names, ofRank);
    }

    private static List<Integer> readSizes(DataInput in) throws IOException {
        List<Integer> sizes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            sizes.add(in.readInt());
        }
        return sizes;
    }
}
