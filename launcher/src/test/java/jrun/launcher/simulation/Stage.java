package jrun.launcher.simulation;

/** The stages of a run, as they can be told from outside the launcher. A run may skip some. */
enum Stage {
    CALL_BACK,
    /** A daemon has been told to dial its parent. */
    LINKING,
    /** The job has been sent to the daemons. */
    LAUNCH,
    /** Every rank has started. */
    RUNNING,
    /** A rank has been sent TERM. */
    STOPPING,
    /** Every rank has ended. */
    FINISHING,
    /** The daemons have been told to go. */
    CLOSING,
    /** The launcher knows how the job has ended. */
    OVER
}
