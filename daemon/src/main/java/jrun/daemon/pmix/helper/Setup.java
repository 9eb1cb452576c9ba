package jrun.daemon.pmix.helper;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jrun.daemon.wireup.Nodes;
import jrun.os.hardware.Level;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Ranges;
import jrun.os.hardware.Topology;
import jrun.protocol.JobChannel;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.JobSpec;

/**
 * The daemon's first message to the helper: all that libpmix needs to know of the job.
 *
 * @param directory private to the job
 * @param clientPort the one port from which libpmix may be reached
 * @param node this one, among {@code nodes}
 * @param places for each of this node's ranks; empty if the job binds none
 */
public record Setup(
        String namespace,
        String library,
        String directory,
        int clientPort,
        int universeSize,
        int node,
        Nodes nodes,
        List<Integer> programSizes,
        List<Place> places) {

    /** Makes the server's own namespace out of the job's. */
    public static final String SERVER_SUFFIX = "-server";

    /** An Open MPI may have PMIx built in, with no file to name, so the advice cannot be just to name its own. */
    public static final String LIBRARY_ADVICE = "install libpmix (Debian's libpmix2, or pmix in RHEL), or name a"
            + " libpmix.so at least as new as your Open MPI with --pmix-library";

    /**
     * Where one of this node's ranks is bound, in the forms of the PMIx standard. Both are empty if it is not.
     *
     * @param cpus the kernel's numbers
     * @param locality the objects that they lie in, which ranks compare to find their neighbours
     */
    record Place(String cpus, String locality) {
        static Place of(BitSet threads, Topology node) {
            return threads.isEmpty()
                    ? new Place("", "")
                    : new Place(
                            Ranges.format(threads),
                            String.join(
                                    ":",
                                    "SK" + Ranges.format(node.touched(Level.SOCKET, threads)),
                                    "L3" + Ranges.format(node.touched(Level.L3CACHE, threads)),
                                    "L2" + Ranges.format(node.touched(Level.L2CACHE, threads)),
                                    "L1" + Ranges.format(node.touched(Level.CORE, threads)),
                                    "CR" + Ranges.format(node.touched(Level.CORE, threads)),
                                    "HT" + Ranges.format(node.touched(Level.HWTHREAD, threads)),
                                    "NM" + Ranges.format(node.touched(Level.NUMA, threads))));
        }
    }

    public static Setup of(JobChannel channel, String library, String directory, int clientPort) {
        JobSpec spec = channel.launch().spec();
        Nodes nodes = Nodes.of(spec);
        int universeSize = Math.max(spec.slots().total(), channel.size());
        int node = nodes.ofRank()[channel.ranks()[0]];
        return new Setup(
                channel.namespace(),
                library,
                directory,
                clientPort,
                universeSize,
                node,
                nodes,
                spec.programSizes(),
                places(channel));
    }

    private static List<Place> places(JobChannel channel) {
        Binding binding = channel.launch().spec().binding();
        if (!binding.binds()) {
            return List.of();
        }
        Topology topology = NodeFacts.probe().topology();
        try {
            return binding.bind(topology, channel.ranks(), channel.otherJobs()).stream()
                    .map(threads -> Place.of(threads, topology))
                    .toList();
        } catch (BindingException e) {
            throw new IllegalStateException("the ranks have been bound by this very rule", e);
        }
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
        out.writeInt(places.size());
        for (Place place : places) {
            out.writeUTF(place.cpus);
            out.writeUTF(place.locality);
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
                readSizes(in),
                readPlaces(in));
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

    private static List<Place> readPlaces(DataInput in) throws IOException {
        List<Place> places = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            places.add(new Place(in.readUTF(), in.readUTF()));
        }
        return places;
    }
}
