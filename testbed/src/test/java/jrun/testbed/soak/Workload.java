package jrun.testbed.soak;

import jrun.testbed.harness.Proc;

/**
 * What the ranks are doing when the fault strikes. They go on until there is a file {@link #ENOUGH}, and then end with
 * status 0. A restarted job does only one round.
 */
enum Workload {
    IDLE("sleep 0.2"),
    STRAYS("sleep 1000 & (setsid sleep 1000 &); sleep 0.2"),
    STUBBORN("trap '' TERM; sleep 0.2"),
    FLOOD("seq 300000"),
    MESSAGES("");

    static final String ENOUGH = "enough";

    /** A restarted rank makes this file if it finds a process of the first attempt alive. */
    static final String OVERLAP = "overlap";

    /** Every process of a first attempt inherits the lock. {@code $1} tells the jobs of a pool apart. */
    private static final String SCRIPT = """
            exec 3>>"lock$1"
            if ((JRUN_RESTART_COUNT == 0)); then flock --shared 3
            elif ((JRUN_RANK == 0)); then flock --nonblock 3; (($? != 1)) || touch overlap
            fi
            %s
            until ((JRUN_RESTART_COUNT > 0)) || [[ -e enough ]]; do %s; done""";

    private final String round;

    Workload(String round) {
        this.round = round;
    }

    String script() {
        return SCRIPT.formatted(round, round.substring(round.lastIndexOf(';') + 1));
    }

    /** The words that make ranks do this, given the {@link #script} as the file {@code workload}. */
    String program() {
        return this == MESSAGES ? "programs.jar Exchange " + ENOUGH : "./workload $copy";
    }

    /** Any other rank may end by itself just before a fault strikes it. */
    static boolean goesOn(Proc rank) {
        return rank.arguments().stream().anyMatch(word -> word.equals(ENOUGH) || word.endsWith("/workload"));
    }
}
