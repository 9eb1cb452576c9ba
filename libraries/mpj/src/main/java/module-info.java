/** MPI in plain Java, in the dialect of MPJ Express and mpiJava: see {@link mpi.MPI}. */
module jrun.mpj {
    requires jrun.mpi.engine;
    requires static org.jspecify;

    exports mpi;
    exports mpjbuf;
    exports mpjdev;
    exports xdev;
}
