/** What a Java rank of a jrun job calls: see {@link jrun.api.Job}. */
@SuppressWarnings("module") // The engine is built later.
module jrun.api {
    requires static org.jspecify;

    exports jrun.api;
    exports jrun.api.internal to
            jrun.mpi.engine;
}
