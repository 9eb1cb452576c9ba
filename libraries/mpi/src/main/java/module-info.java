/** MPI in plain Java, in the dialect of Open MPI's bindings: see {@link mpi.MPI}. */
module jrun.mpi {
    requires jrun.api;
    requires jrun.mpi.engine;
    requires static org.jspecify;

    exports mpi;
    exports mpi.io;
}
