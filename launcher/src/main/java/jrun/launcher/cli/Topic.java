package jrun.launcher.cli;

/** The headings under which {@code --help} and the manual page list the options. */
enum Topic {
    PLACEMENT("Ranks and hosts (inside a scheduler's allocation, none is needed)"),
    RANKS("What the ranks get"),
    ENDINGS("Output and endings (TIME is 500ms, 5s or 2m)"),
    /** A pool settles these for all its jobs; see {@link PoolOptions}. */
    HOSTS("Reaching the hosts"),
    INSIGHT("Finding out");

    /** @param rare whether {@code --help} leaves it to the manual page and the completions */
    record Entry(Topic topic, String description, boolean rare) {}

    final String heading;

    Topic(String heading) {
        this.heading = heading;
    }

    Entry common(String description) {
        return new Entry(this, description, false);
    }

    Entry rare(String description) {
        return new Entry(this, description, true);
    }
}
