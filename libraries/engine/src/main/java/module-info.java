/** What both dialects of package {@code mpi} stand on. Applications use none of it themselves. */
@SuppressWarnings("module") // Those are built later.
module jrun.mpi.engine {
    requires jdk.net;
    requires jrun.api;
    requires jrun.net;
    requires static org.jspecify;

    exports mpi.internal to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
    exports mpi.internal.collective to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
    exports mpi.internal.comm to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
    exports mpi.internal.connect to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
    exports mpi.internal.data to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
    exports mpi.internal.engine to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
    exports mpi.internal.window to
            jrun.mpi,
            jrun.mpj,
            jrun.junit;
}
