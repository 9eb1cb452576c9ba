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
    interface Ignored extends Callback {
        int call(Pointer proc);
    }

    /** To connect or to disconnect. */
    interface Connection extends Callback {
        int call(Pointer procs, long procCount, long infos, long infoCount, Pointer done, long context);
    }

    interface Group extends Callback {
        int call(
                int operation,
                Pointer name,
                Pointer procs,
                long procCount,
                @Nullable Pointer directives,
                long directiveCount,
                Pointer done,
                long context);
    }

    interface Publish extends Callback {
        int call(Pointer proc, @Nullable Pointer infos, long infoCount, Pointer done, long context);
    }

    /** To look up or to unpublish. */
    interface Keys extends Callback {
        int call(
                Pointer proc,
                @Nullable Pointer keys,
                @Nullable Pointer infos,
                long infoCount,
                Pointer done,
                long context);
    }

    interface Spawn extends Callback {
        int call(
                Pointer proc,
                @Nullable Pointer jobInfos,
                long jobInfoCount,
                Pointer apps,
                long appCount,
                Pointer done,
                long context);
    }

    interface Query extends Callback {
        int call(long proc, Pointer queries, long count, Pointer done, long context);
    }

    /** libpmix is done with memory that it was lent. */
    interface Release extends Callback {
        void call(long loan);
    }

    interface DataReply extends Callback {
        void call(int status, @Nullable Pointer data, long size, long request);
    }
}
