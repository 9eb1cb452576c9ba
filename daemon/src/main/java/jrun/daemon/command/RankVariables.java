package jrun.daemon.command;

import java.util.Map;
import java.util.StringJoiner;
import jrun.protocol.spec.HostSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.SharedSpec;

/** The variables that tell a rank its place in the job: jrun's own, and those that scripts for other launchers read. */
final class RankVariables {
    /** Well below what the kernel allows for one variable. */
    private static final int MAX_ARGV_LENGTH = 16_384;

    private RankVariables() {}

    static void addForProgram(Map<String, String> to, SharedSpec spec, int programIndex, HostSpec host) {
        set(to, spec.size(), "JRUN_SIZE", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE");
        set(to, host.ranks().size(), "JRUN_LOCAL_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
        set(to, spec.universe() == 0 ? spec.universeSize() : spec.universe(), "OMPI_UNIVERSE_SIZE");
        to.put("JRUN_RANK0_HOST", spec.firstHost());
        set(to, spec.programs().size(), "OMPI_NUM_APP_CTX");
        set(to, programIndex, "OMPI_MCA_orte_app_num");
        if (host.oversubscribed()) {
            set(to, 1, "JRUN_OVERSUBSCRIBED");
        }
        StringJoiner sizes = new StringJoiner(" ");
        for (int size : spec.programSizes()) {
            sizes.add(Integer.toString(size));
        }
        to.put("OMPI_APP_CTX_NUM_PROCS", sizes.toString());

        Program program = spec.programs().get(programIndex);
        String name = program.executable().name();
        to.put("OMPI_COMMAND", name.substring(name.lastIndexOf('/') + 1));
        String arguments = String.join(" ", program.arguments());
        if (!arguments.isEmpty() && arguments.length() <= MAX_ARGV_LENGTH) {
            to.put("OMPI_ARGV", arguments);
        }
    }

    static void addForRank(Map<String, String> to, int rank, int localRank) {
        set(to, rank, "JRUN_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK");
        set(
                to,
                localRank,
                "JRUN_LOCAL_RANK",
                "OMPI_COMM_WORLD_LOCAL_RANK",
                "OMPI_COMM_WORLD_NODE_RANK",
                "MPI_LOCALRANKID");
    }

    private static void set(Map<String, String> to, int value, String... names) {
        for (String name : names) {
            to.put(name, Integer.toString(value));
        }
    }
}
