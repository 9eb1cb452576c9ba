package jrun.testbed.harness;

import java.util.List;

/** The ways to start a job, for tests of what must hold in all of them. Each gives a {@link Stage} of three ranks. */
public enum Way {
    ONE_HOST,
    SSH,
    SLURM,
    /** Launcher, n1, n2 and n3 in a chain, so that the last rank's every byte is relayed twice. */
    DEEP_TREE,
    /** As a client of a pool that stays up until the test has been checked for leftovers. */
    POOL;

    public Stage stage(Testbed testbed) {
        return stage(this == ONE_HOST ? testbed.thisMachine() : testbed.cluster());
    }

    /** On a site of the test's choosing, which has the hosts, and the Slurm, that this way needs. */
    public Stage stage(Site site) {
        return switch (this) {
            case ONE_HOST -> {
                String here = site.head().name();
                yield new Stage(site, "-np 3", List.of(here, here, here));
            }
            case SSH -> new Stage(site, "-H n1:2,n2:1", List.of("n1", "n1", "n2"));
            case SLURM -> {
                site.allocate("--nodelist=n1,n2 --ntasks=3");
                yield new Stage(site, "", List.of("n1", "n1", "n2"));
            }
            case DEEP_TREE -> new Stage(site, "--radix 1 -H n1,n2,n3", List.of("n1", "n2", "n3"));
            case POOL -> {
                site.openPool("-H head:2,n1:1");
                yield new Stage(site, "", List.of("head", "head", "n1"));
            }
        };
    }
}
