/** MPI in plain Java: see {@link mpi.MPI}. */
module jrun.mpi {
    requires jdk.net;
    requires jrun.api;
    requires jrun.net;
    requires static org.jspecify;

    exports mpi;
}
