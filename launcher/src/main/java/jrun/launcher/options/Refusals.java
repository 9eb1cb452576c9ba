package jrun.launcher.options;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Other launchers' options that jrun cannot honour, and what to do instead. */
final class Refusals {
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
            refuse("cf cartofile order-nodes", "list the hosts in the order that you want, or use --rankfile"),
            refuse("add-host add-hostfile", "a job's hosts are fixed when it starts; use --host or --hostfile"),
            refuse("membind", "start the program through numactl"),
            refuse("gpus-per-proc", "choose the GPU by JRUN_LOCAL_RANK in a wrapper script"),
            refuse("localhost", "use --oob-advertise"),
            refuse("skip-launch-node", "use --nolocal"),
            refuse("usize", "the universe size is the number of slots"),
            refuse("pmi-port profile", "it concerns Hydra's own workings"));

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
