package jrun.daemon.pmix.helper;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import jrun.os.hardware.Level;
import jrun.os.hardware.NodeFacts;
import jrun.os.hardware.Ranges;
import jrun.os.hardware.Topology;
import jrun.protocol.JobChannel;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.BindingException;
import jrun.protocol.spec.SharedSpec;

/**
 * The daemon's first message to the helper: all that libpmix needs to know of the job.
 *
 * @param directory private to the job
 * @param clientPort the one port from which libpmix may be reached
 * @param node this one, among the job's
 * @param places for each of this node's ranks; empty if the job binds none
 * @param processSets for each program, the name of its set, or nothing
 */
public record Setup(
        StructLayout job,
        String directory,
        int clientPort,
        int universeSize,
        int node,
        List<Place> places,
        List<String> processSets) {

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

    public static Setup of(JobChannel channel, String directory, int clientPort) {
        SharedSpec spec = channel.launch().spec();
        StructLayout job = StructLayout.of(channel.outline());
        List<String> processSets = new ArrayList<>();
        spec.programs().forEach(program -> processSets.add(program.processSet().orElse("")));
        int node = job.nodes().ofRank()[channel.ranks()[0]];
        return new Setup(job, directory, clientPort, spec.universeSize(), node, places(channel), processSets);
    }

    private static List<Place> places(JobChannel channel) {
        Binding binding = channel.host().binding();
        if (!binding.binds()) {
            return List.of();
        }
        NodeFacts node = NodeFacts.probe();
        try {
            return binding.assign(node, channel.ranks(), channel.host().otherJobs()).stream()
                    .map(rank -> Place.of(rank.threads(), node.topology()))
                    .toList();
        } catch (BindingException e) {
            throw new IllegalStateException("the ranks have been bound by this very rule", e);
        }
    }

    /** The names of the job's process sets, each once. */
    List<String> namedSets() {
        List<String> names = new ArrayList<>(new LinkedHashSet<>(processSets));
        names.remove("");
        return names;
    }

    public void write(DataOutput out) throws IOException {
        Fields.Writer fields = job.write(new Fields.Writer())
                .text(directory)
                .number(clientPort)
                .number(universeSize)
                .number(node)
                .number(places.size());
        places.forEach(place -> fields.text(place.cpus).text(place.locality));
        byte[] bytes = fields.texts(processSets).toBytes();
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static Setup read(DataInput from) throws IOException {
        byte[] bytes = new byte[from.readInt()];
        from.readFully(bytes);
        Fields.Reader in = new Fields.Reader(bytes);
        return new Setup(
                StructLayout.read(in), in.text(), in.number(), in.number(), in.number(), readPlaces(in), in.texts());
    }

    private static List<Place> readPlaces(Fields.Reader in) {
        List<Place> places = new ArrayList<>();
        for (int left = in.number(); left > 0; left--) {
            places.add(new Place(in.text(), in.text()));
        }
        return places;
    }
}
