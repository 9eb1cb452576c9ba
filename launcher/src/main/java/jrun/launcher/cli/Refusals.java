package jrun.launcher.cli;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import jrun.launcher.text.Text;

/** Other launchers' options that jrun cannot honour, and what to do instead. */
final class Refusals {
    static final String FOR_DEPTH = "to give each rank N cores, write --map-by slot:PE=N, or for N hardware threads,"
            + " --map-by slot:PE=N:HWTCPUS";

    /** A key holds the names of options, with blanks between. */
    static final Map<String, String> ADVICE = Map.ofEntries(
            entry("am tune", "give the parameters with --mca and -x"),
            entry("xml xml-file", "output is plain text; --tag-output labels each line"),
            entry("xterm enable-x", "ranks have no display; --output-filename gives each a file"),
            entry("debug debugger tv stop-on-exec stop-in-init stop-in-app", "for Java ranks, use --debug-ranks"),
            entry("debug-daemons-file", "use --debug-daemons, and redirect stderr"),
            entry(
                    "dvm hnp terminate max-vm-size ompi-server nameserver report-uri report-events",
                    "jrun does not talk to other launchers' servers; see --pool and --events"),
            entry("continuous enable-recovery", "single ranks are not restarted; see --max-restarts and --keep-going"),
            entry("report-pid", "the shell's $! is jrun's process id"),
            entry("output-proctable display-topo display-diffable-map", "use --display-map and --report-bindings"),
            entry("print-all-exitcodes report-child-jobs-separately", "--events records every rank's status"),
            entry("set-cwd-to-session-dir", "use --wdir"),
            entry("index-argv-by-rank", "ranks find their number in JRUN_RANK"),
            entry("cf cartofile order-nodes rankmap", "list the hosts in the order that you want, or use --rankfile"),
            entry("add-host add-hostfile", "a job's hosts are fixed when it starts; use --host or --hostfile"),
            entry("membind mem-bind", "start the program through numactl"),
            entry("gpu-bind", "use --gpus-per-proc, with --bind-to for cores near each GPU"),
            entry("localhost", "use --oob-advertise"),
            entry("skip-launch-node", "use --nolocal"),
            entry("pmi-port profile pmi-aggregate pmi-noaggregate", "it concerns Hydra's own workings; leave it out"),
            entry("hybrid-hosts", "give each kind of host its own program, with ':' between them"),
            entry("memory-alloc-kinds", "leave it out, and set the library's own variable with -x"),
            entry("depth", FOR_DEPTH),
            entry("cc aff", "use --bind-to, or --rankfile"),
            entry("rr", "use -ppn 1"),
            entry("machine", "use -machinefile"),
            entry("gwdir", "use -wdir"),
            entry("gpath", "use -path"),
            entry("branch-count", "use --radix"),
            entry("genvexcl envexcl genvuser envuser", "name the variables that ranks are to get with -genvlist"),
            entry("ib psm psm2 ofi ofa dapl tmi rdma tcp", "choose the network with -genv FI_PROVIDER NAME"),
            entry(
                    "gdb gdba gtool gtoolfile aps mps check_mpi check-mpi",
                    "put the tool before the program, or preload it with -x LD_PRELOAD=FILE"),
            entry("pmi", "leave it out, since jrun serves both PMI-1 and PMIx"),
            entry("no-vni single-node-vni", "under Slurm, use --srun-args --network=VALUE; otherwise leave it out"),
            entry("rlimits umask", "set it in a script that starts the program"),
            entry("prot", "leave it out; --display-map shows where the ranks are"),
            entry("gpu", "it is Spectrum MPI's switch for CUDA support; leave it out, and use your MPI's own setting"));

    private Refusals() {}

    static Optional<String> advice(String name) {
        return ADVICE.entrySet().stream()
                .filter(entry -> Text.words(entry.getKey()).contains(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
