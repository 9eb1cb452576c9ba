package jrun.testbed.harness;

import java.util.List;

/**
 * A site, and the options that put three ranks on it in one {@link Way}.
 *
 * @param hostNames the host of each rank
 */
public record Stage(Site site, String options, List<String> hostNames) {
    public static final int RANKS = 3;

    /** The rank that is furthest from the launcher. */
    public static final int LAST = RANKS - 1;

    /** As {@link Site#jrun}, after this stage's options. */
    public Command jrun(String words, String... more) {
        return site.jrun(options + " " + words, more);
    }

    /** Runs a bash script as every rank. */
    public Command ranks(String moreOptions, String script) {
        return jrun(moreOptions + " bash -c", script);
    }

    /** Starts ranks that run {@code preparation} and then idle, and waits until all of them do. */
    public Run idleRanks(String moreOptions, String preparation) {
        String script = preparation + "\necho ready; sleep 1000 & while ! wait $!; do :; done";
        return ranks(moreOptions, script).start().awaitOut("ready\n", RANKS);
    }

    /** Runs a bash script in which {@code $JRUN} stands for jrun with this stage's options. */
    public Command shell(String script) {
        return site.shell(script).env("JRUN", "jrun " + options);
    }

    public Host hostOf(int rank) {
        return site.host(hostNames.get(rank));
    }

    public Proc rank(int rank) {
        return hostOf(rank).rank(rank);
    }
}
