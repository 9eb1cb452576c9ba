package jrun.start;

/** How daemons are started on the hosts that are not local. */
public enum StartMethod {
    /** One login per host, through ssh or the launch agent. */
    SSH,
    /** One srun step. */
    SLURM,
    /** One process per host, all on this machine. */
    FORK
}
