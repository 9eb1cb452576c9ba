package jrun.testbed.soak;

import jrun.testbed.harness.Proc;

/** What the ranks are doing when the fault strikes. Each of these is one round, which ends with status 0. */
enum Workload {
    IDLE("sleep 0.2"),
    STRAYS("sleep 1000 & (setsid sleep 1000 &); sleep 0.2"),
    STUBBORN("trap '' TERM; sleep 0.2"),
    FLOOD("seq 300000"),
    MESSAGES("");

    private final String round;

    Workload(String round) {
        this.round = round;
    }

    /** The words that make ranks do this, once or until they are ended. */
    String program(boolean forEver) {
        if (this == MESSAGES) {
            return "programs.jar Exchange" + (forEver ? " forever" : "");
        }
        return "bash -c \"" + round + (forEver ? "; while :; do " + lastStep() + "; done" : "") + "\"";
    }

    /** Any other rank may end by itself just before a fault strikes it. */
    static boolean runsForEver(Proc rank) {
        return rank.arguments().stream().anyMatch(word -> word.equals("forever") || word.contains("; while :; do "));
    }

    private String lastStep() {
        return round.substring(round.lastIndexOf(';') + 1);
    }
}
