package jrun.testbed.harness;

/** Holds a launch in mid-air: a {@code java} for the nodes that, on one host, starts only when the test lets it. */
public final class Gate {
    private final Site site;
    private final String java;

    public Gate(Site site, String host) {
        this.site = site;
        this.java = site.script("gate/java", """
                if [[ $HOSTNAME == %s ]]; then
                  : >"${0%%/*}/arrived"
                  until [[ -e ${0%%/*}/open ]]; do sleep 0.05; done
                fi
                exec '%s' "$@"
                """.formatted(host, Checkout.JAVA));
    }

    /** What to pass to jrun. */
    public String option() {
        return "--callback-timeout 10m --java " + java;
    }

    public void awaitArrival() {
        site.awaitFile("gate/arrived");
    }

    public void open() {
        site.write("gate/open", "");
    }
}
