package jrun.start;

/** How daemons are started on the hosts that are not local. */
public enum StartMethod {
    /** One login per host, through ssh or the launch agent. */
    SSH,
    /** One srun step. */
    SLURM,
    /** One process per host, all on this machine. */
    FORK,
    /** One {@code qrsh -inherit} per host, or a login where Grid Engine does not allow that. */
    GRID_ENGINE,
    /** By the jrun that each host has started for itself. */
    RENDEZVOUS
}
