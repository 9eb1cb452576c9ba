package jrun.daemon.pmix.helper;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A job in the keys of the PMIx standard. */
final class JobDescription {
    private JobDescription() {}

    static Infos ofServer(Setup setup) {
        return new Infos()
                .text("pmix.srv.nspace", setup.namespace() + Setup.SERVER_SUFFIX)
                .rank("pmix.srv.rank", 0)
                .text("pmix.srvr.tmpdir", setup.directory())
                .text("pmix.sys.tmpdir", setup.directory())
                // If this is not the node's name in the map, each rank takes itself to be alone on its node.
                .text("pmix.hname", setup.nodes().names().get(setup.node()));
    }

    /** From the two maps, libpmix works out which ranks are neighbours. */
    static Infos ofJob(Setup setup) {
        Infos job = new Infos()
                .uint32("pmix.univ.size", setup.universeSize())
                .uint32("pmix.max.size", setup.universeSize())
                .uint32("pmix.job.size", setup.size())
                .uint32("pmix.job.napps", setup.programSizes().size())
                .text("pmix.nmap", String.join(",", setup.nodes().names()))
                .text("pmix.pmap", ranksByNode(setup))
                .text("pmix.tmpdir", setup.directory())
                .text("pmix.nsdir", setup.directory() + "/mpi")
                .flag("pmix.tdir.rmclean");
        if (setup.programSizes().size() == 1) {
            job.uint32("pmix.appnum", 0);
        }
        if (setup.programSizes().size() > 1 || !setup.places().isEmpty()) {
            describeEachRank(setup, job);
        }
        return job;
    }

    private static String ranksByNode(Setup setup) {
        List<StringJoiner> nodes = new ArrayList<>();
        for (int rank = 0; rank < setup.size(); rank++) {
            int node = setup.nodes().ofRank()[rank];
            if (node == nodes.size()) {
                nodes.add(new StringJoiner(","));
            }
            nodes.get(node).add(Integer.toString(rank));
        }
        return String.join(";", nodes.stream().map(StringJoiner::toString).toList());
    }

    /**
     * The only way to give each its program and its place. Told anything of single ranks, libpmix no longer works out
     * the rest.
     */
    private static void describeEachRank(Setup setup, Infos job) {
        int[] seenOnNode = new int[setup.nodes().names().size()];
        int rank = 0;
        for (int program = 0; program < setup.programSizes().size(); program++) {
            int size = setup.programSizes().get(program);
            job.nested(
                    "pmix.app.arr",
                    new Infos()
                            .uint32("pmix.appnum", program)
                            .uint32("pmix.app.size", size)
                            .rank("pmix.aldr", rank));
            for (int inProgram = 0; inProgram < size; inProgram++, rank++) {
                int node = setup.nodes().ofRank()[rank];
                int localRank = seenOnNode[node]++;
                Infos process = new Infos()
                        .rank("pmix.rank", rank)
                        .uint32("pmix.appnum", program)
                        .rank("pmix.apprank", inProgram)
                        .uint32("pmix.nodeid", node)
                        .uint16("pmix.lrank", localRank)
                        .uint16("pmix.nrank", localRank);
                if (node == setup.node() && !setup.places().isEmpty()) {
                    Setup.Place place = setup.places().get(localRank);
                    if (!place.cpus().isEmpty()) {
                        process.text("pmix.cpuset", place.cpus()).text("pmix.locstr", place.locality());
                    }
                }
                job.nested("pmix.pdata", process);
            }
        }
    }
}
