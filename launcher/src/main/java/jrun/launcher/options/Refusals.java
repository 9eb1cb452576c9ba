package jrun.launcher.options;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Other launchers' options that jrun cannot honour, and what to do instead. */
final class Refusals {
    static final String FOR_DEPTH = "to give each rank N cores, write --map-by slot:PE=N, or for N hardware threads,"
            + " --map-by slot:PE=N:HWTCPUS";

    static final Map<List<String>, String> ADVICE = Map.ofEntries(
            refuse("am tune", "give the parameters with --mca and -x"),
            refuse("xml xml-file", "output is plain text; --tag-output labels each line"),
            refuse("xterm enable-x", "ranks have no display; --output-filename gives each a file"),
            refuse("debug debugger tv stop-on-exec stop-in-init stop-in-app", "for Java ranks, use --debug-ranks"),
            refuse("debug-daemons-file", "use --debug-daemons, and redirect stderr"),
            refuse(
                    "dvm hnp terminate max-vm-size ompi-server nameserver report-uri report-events",
                    "jrun does not talk to other launchers' servers; see --pool and --events"),
            refuse("continuous enable-recovery max-restarts", "ranks are not restarted; see --keep-going"),
            refuse("get-stack-traces report-state-on-timeout", "use --stacks and --ps"),
            refuse("report-pid", "the shell's $! is jrun's process id"),
            refuse("output-proctable display-topo display-diffable-map", "use --display-map and --report-bindings"),
            refuse("print-all-exitcodes report-child-jobs-separately", "--events records every rank's status"),
            refuse("set-cwd-to-session-dir", "use --wdir"),
            refuse("index-argv-by-rank", "ranks find their number in JRUN_RANK"),
            refuse("cf cartofile order-nodes rankmap", "list the hosts in the order that you want, or use --rankfile"),
            refuse("add-host add-hostfile", "a job's hosts are fixed when it starts; use --host or --hostfile"),
            refuse("membind mem-bind", "start the program through numactl"),
            refuse("gpus-per-proc gpu-bind", "choose the GPU by JRUN_LOCAL_RANK in a wrapper script"),
            refuse("localhost", "use --oob-advertise"),
            refuse("skip-launch-node", "use --nolocal"),
            refuse("usize", "the universe size is the number of slots"),
            refuse("pmi-port profile pmi-aggregate pmi-noaggregate", "it concerns Hydra's own workings; leave it out"),
            refuse("hybrid-hosts", "give each kind of host its own program, with ':' between them"),
            refuse("memory-alloc-kinds", "leave it out, and set the library's own variable with -x"),
            refuse("depth", FOR_DEPTH),
            refuse("cc aff", "use --bind-to, or --rankfile"),
            refuse("rr", "use -ppn 1"),
            refuse("machine", "use -machinefile"),
            refuse("gwdir", "use -wdir"),
            refuse("gpath", "use -path"),
            refuse("branch-count", "use --radix"),
            refuse("genvexcl envexcl genvuser envuser", "name the variables that ranks are to get with -genvlist"),
            refuse("ib psm psm2 ofi ofa dapl tmi rdma tcp", "choose the network with -genv FI_PROVIDER NAME"),
            refuse(
                    "gdb gdba gtool gtoolfile aps mps check_mpi check-mpi",
                    "put the tool before the program, or preload it with -x LD_PRELOAD=FILE"),
            refuse("pmi", "leave it out, since jrun serves both PMI-1 and PMIx"),
            refuse("no-vni single-node-vni", "under Slurm, use --srun-args --network=VALUE; otherwise leave it out"),
            refuse("rlimits umask", "set it in a script that starts the program"),
            refuse("prot", "leave it out; --display-map shows where the ranks are"),
            refuse(
                    "gpu",
                    "it is Spectrum MPI's switch for CUDA support; leave it out, and use your MPI's own setting"));

    private Refusals() {}

    static Optional<String> advice(String name) {
        return ADVICE.entrySet().stream()
                .filter(entry -> entry.getKey().contains(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static Map.Entry<List<String>, String> refuse(String names, String advice) {
        return Map.entry(Text.words(names), advice);
    }
}
