package jrun.daemon.pmix.helper;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A job in the keys of the PMIx standard. */
final class JobDescription {
    private JobDescription() {}

    static Infos ofServer(Setup setup, Arena arena) {
        return new Infos(arena)
                .text("pmix.srv.nspace", setup.job().namespace() + Setup.SERVER_SUFFIX)
                .rank("pmix.srv.rank", 0)
                .text("pmix.srvr.tmpdir", setup.directory())
                .text("pmix.sys.tmpdir", setup.directory())
                // If this is not the node's name in the map, each rank takes itself to be alone on its node.
                .text("pmix.hname", setup.job().nodes().names().get(setup.node()));
    }

    /** From the two maps, libpmix works out which ranks are neighbours. */
    static Infos ofAny(StructLayout job, int universeSize, Arena arena) {
        return new Infos(arena)
                .uint32("pmix.univ.size", universeSize)
                .uint32("pmix.max.size", universeSize)
                .uint32("pmix.job.size", job.size())
                .uint32("pmix.job.napps", job.programSizes().size())
                .text("pmix.nmap", String.join(",", job.nodes().names()))
                .text("pmix.pmap", ranksByNode(job));
    }

    static Infos ofOwn(Setup setup, Arena arena) {
        Infos job = ofAny(setup.job(), setup.universeSize(), arena)
                .text("pmix.tmpdir", setup.directory())
                .text("pmix.nsdir", setup.directory() + "/mpi")
                .flag("pmix.tdir.rmclean");
        int programs = setup.job().programSizes().size();
        if (programs == 1) {
            job.uint32("pmix.appnum", 0);
        }
        if (programs > 1 || !setup.places().isEmpty() || !setup.namedSets().isEmpty()) {
            describeEachRank(setup, job, arena);
        }
        return job;
    }

    private static String ranksByNode(StructLayout job) {
        List<StringJoiner> nodes = new ArrayList<>();
        for (int rank = 0; rank < job.size(); rank++) {
            int node = job.nodes().ofRank()[rank];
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
    private static void describeEachRank(Setup setup, Infos job, Arena arena) {
        int[] seenOnNode = new int[setup.job().nodes().names().size()];
        int rank = 0;
        for (int program = 0; program < setup.job().programSizes().size(); program++) {
            int size = setup.job().programSizes().get(program);
            Infos app = new Infos(arena)
                    .uint32("pmix.appnum", program)
                    .uint32("pmix.app.size", size)
                    .rank("pmix.aldr", rank);
            nameSet(setup, program, app);
            job.nested("pmix.app.arr", app);
            for (int inProgram = 0; inProgram < size; inProgram++, rank++) {
                int node = setup.job().nodes().ofRank()[rank];
                int localRank = seenOnNode[node]++;
                Infos process = new Infos(arena)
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
                nameSet(setup, program, process);
                job.nested("pmix.pdata", process);
            }
        }
    }

    /** libpmix 4 looks for it with the rank, and 5 with the program. Open MPI gives up if any rank has none. */
    private static void nameSet(Setup setup, int program, Infos of) {
        if (!setup.namedSets().isEmpty()) {
            String set = setup.processSets().get(program);
            of.text("pmix.pset.nm", set.isEmpty() ? "mpi://WORLD" : set);
        }
    }
}
