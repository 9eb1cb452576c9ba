package jrun.daemon.pmix.helper;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server's calls into libpmix, on a 64-bit machine. Those that are given no callback wait for their result. */
final class LibPmix {
    static final int SUCCESS = 0;
    static final int NOT_FOUND = -46;
    static final int NOT_SUPPORTED = -47;

    /** Succeeded at once, so that no callback follows. */
    static final int DONE = -157;

    private static final int NO_SUCH_RANK = Integer.MAX_VALUE;

    /** {@code PMIX_ERR_PROC_TERM_WO_SYNC}. */
    private static final int ENDED_UNFINALIZED = -200;

    private static final byte RANGE_LOCAL = 2;

    /** libpmix's plug-ins expect its symbols to be global. */
    private static final int RTLD_LAZY_GLOBAL = 0x101;

    private final NativeLibrary library;
    private final String namespace;

    LibPmix(NativeLibrary library, String namespace) {
        this.library = library;
        this.namespace = namespace;
    }

    static NativeLibrary load(String file) {
        if (Native.POINTER_SIZE != Long.BYTES) {
            throw new Failure("it needs a 64-bit Java");
        }
        try {
            return NativeLibrary.getInstance(file, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, RTLD_LAZY_GLOBAL));
        } catch (UnsatisfiedLinkError e) {
            // JNA lists all that it tried. The second line is what the loader said of the file itself.
            String[] lines = String.valueOf(e.getMessage()).split("\n", -1);
            throw new Failure(lines[Math.min(1, lines.length - 1)]);
        }
    }

    void init(Pointer module, Infos settings) {
        require("PMIx_server_init", module, settings.toNative(), settings.count());
    }

    void registerNamespace(String name, int localRanks, Infos job) {
        require("PMIx_server_register_nspace", name, localRanks, job.toNative(), job.count(), null, null);
    }

    void deregisterNamespace(String name) {
        library.getFunction("PMIx_server_deregister_nspace").invokeVoid(new Object[] {name, null, null});
    }

    void registerClient(int rank, int user, int group) {
        require("PMIx_server_register_client", proc(rank), user, group, null, null, null);
    }

    /**
     * Returns when libpmix's thread has dealt with all that came before. It deregisters a client that does not exist,
     * because fences go on waiting for a real one that is deregistered before libpmix has seen its connection close.
     */
    void flush() {
        library.getFunction("PMIx_server_deregister_client").invokeVoid(new Object[] {proc(NO_SUCH_RANK), null, null});
    }

    /** Raises the event that Open MPI's ULFM listens for, in all of this node's ranks. */
    void announceDeath(Proc dead) {
        Infos event = new Infos(new Arena()).process("pmix.evproc", dead);
        require("PMIx_Notify_event", ENDED_UNFINALIZED, null, RANGE_LOCAL, event.toNative(), event.count(), null, null);
    }

    /** On {@link #SUCCESS}, {@code reply} is called with {@code request} once the rank has given its data. */
    int requestData(int rank, Upcalls.DataReply reply, long request) {
        return call("PMIx_server_dmodex_request", proc(rank), reply, request);
    }

    String version() {
        return library.getFunction("PMIx_Get_version").invokeString(new Object[0], false);
    }

    private byte[] proc(int rank) {
        return new Proc(namespace, rank).toStruct();
    }

    private void require(String function, @Nullable Object... arguments) {
        int status = call(function, arguments);
        if (status != SUCCESS && status != DONE) {
            String meaning = library.getFunction("PMIx_Error_string").invokeString(new Object[] {status}, false);
            throw new Failure(function + " failed with " + meaning);
        }
    }

    private int call(String function, @Nullable Object... arguments) {
        return library.getFunction(function).invokeInt(arguments);
    }

    /** libpmix cannot serve. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }
}
