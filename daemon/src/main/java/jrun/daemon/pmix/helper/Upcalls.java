package jrun.daemon.pmix.helper;

import com.sun.jna.Callback;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The shapes of libpmix's calls to its host. They come on its own thread, and their arguments do not outlast them. */
final class Upcalls {
    private Upcalls() {}

    interface Finalized extends Callback {
        int call(Pointer proc, long serverObject, Pointer done, long context);
    }

    /** The arguments that follow are of no use here, and C lets a function ignore them. */
    interface Abort extends Callback {
        int call(Pointer proc, long serverObject, int status);
    }

    interface Fence extends Callback {
        int call(
                Pointer procs,
                long procCount,
                long infos,
                long infoCount,
                @Nullable Pointer data,
                long size,
                Pointer done,
                long context);
    }

    interface Fetch extends Callback {
        int call(Pointer proc, long infos, long infoCount, Pointer done, long context);
    }

    interface Log extends Callback {
        void call(
                Pointer proc,
                Pointer entries,
                long count,
                long directives,
                long directiveCount,
                @Nullable Pointer done,
                long context);
    }

    /** Any call whose first argument is a process, and whose others do not matter. */
    interface Request extends Callback {
        int call(Pointer proc);
    }

    /** A {@link Request} about a named group of processes. */
    interface Group extends Callback {
        int call(int operation, long name, Pointer procs);
    }

    interface DataReply extends Callback {
        void call(int status, @Nullable Pointer data, long size, long request);
    }
}
