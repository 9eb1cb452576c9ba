package jrun.daemon.pmix.helper;

import static jrun.daemon.pmix.helper.LibPmix.SUCCESS;
import static jrun.daemon.pmix.helper.Proc.rankOf;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.HelperMessage.Kind;
import org.jspecify.annotations.Nullable;

/** What PMIx calls the host of a server: it turns libpmix's calls into messages, and the answers into callbacks. */
final class PmixHost {
    /** {@code pmix_server_module_t} is an array of functions that grows with each release, and this is well beyond. */
    private static final int MODULE_SLOTS = 64;

    private static final int FINALIZED = 1;
    private static final int ABORT = 2;
    private static final int FENCE = 3;
    private static final int DIRECT_MODEX = 4;
    private static final int PUBLISH = 5;
    private static final int LOOKUP = 6;
    private static final int UNPUBLISH = 7;
    private static final int SPAWN = 8;
    private static final int CONNECT = 9;
    private static final int DISCONNECT = 10;
    private static final int QUERY = 15;
    private static final int LOG = 17;
    private static final int JOB_CONTROL = 19;
    private static final int GROUP = 25;

    /** A {@code pmix_query_t} begins with its keys. */
    private static final int QUERY_BYTES = 24;

    private static final int MAX_TEXT_BYTES = 1 << 20;

    private final Setup setup;
    private final Consumer<HelperMessage> daemon;
    private final LibPmix pmix;
    private final NativeLibrary libc = NativeLibrary.getProcess();
    private final ByteBuffer module = Arena.struct(MODULE_SLOTS * Long.BYTES);
    private final Questions questions;
    private final Loans loans = new Loans();
    private final Upcalls.DataReply dataReply = this::onData;

    /** libpmix makes some calls holding a lock that the answer needs, so another thread must give that. */
    private final Executor answers = Executors.newSingleThreadExecutor();

    /** JNA frees a callback's entry point when the callback is collected. */
    private final List<Callback> callbacks = new ArrayList<>();

    PmixHost(NativeLibrary library, Setup setup, Consumer<HelperMessage> daemon) {
        this.setup = setup;
        this.daemon = daemon;
        this.questions = new Questions(daemon);
        this.pmix = new LibPmix(library, setup.job().namespace());
    }

    /** Returns the message that says that it is ready. */
    HelperMessage start() {
        fillModule();
        Arena forGood = new Arena();
        pmix.init(forGood.copyOf(module), JobDescription.ofServer(setup, forGood));
        ServerPort port = ServerPort.find(libc);
        boolean closed = port.admitOnly(setup.clientPort());
        List<Integer> local = new ArrayList<>();
        for (int rank = 0; rank < setup.job().size(); rank++) {
            if (setup.job().nodes().ofRank()[rank] == setup.node()) {
                local.add(rank);
            }
        }
        pmix.registerNamespace(setup.job().namespace(), local.size(), JobDescription.ofOwn(setup, forGood));
        int user = libc.getFunction("geteuid").invokeInt(new Object[0]);
        int group = libc.getFunction("getegid").invokeInt(new Object[0]);
        for (int rank : local) {
            pmix.registerClient(rank, user, group);
        }
        String access = closed ? ", closed to other users" : ", and this kernel cannot close its port to other users";
        return HelperMessage.saying(Kind.READY, port.number(), pmix.version() + access);
    }

    void onMessage(HelperMessage message) {
        switch (message.kind()) {
            case ANSWER -> questions.onAnswer(message);
            case FETCH -> {
                int status = pmix.requestData(message.subject(), dataReply, message.request());
                if (status != SUCCESS) {
                    daemon.accept(new HelperMessage(Kind.ANSWER, message.request(), status));
                }
            }
            case EXITED -> {
                pmix.flush();
                daemon.accept(message);
            }
            case DEAD -> pmix.announceDeath(new Proc(message.text(), message.subject()));
            case INTRODUCE -> introduce(StructLayout.read(new Fields.Reader(message.data())));
            case FORGET -> pmix.deregisterNamespace(message.text());
            default -> throw new IllegalArgumentException("the daemon does not send " + message.kind());
        }
    }

    /** Every job has servers of its own, so none of another's ranks is this one's client, even on the same node. */
    private void introduce(StructLayout other) {
        try (Arena arena = new Arena()) {
            pmix.registerNamespace(other.namespace(), 0, JobDescription.ofAny(other, setup.universeSize(), arena));
        }
    }

    private void fillModule() {
        install(FINALIZED, (Upcalls.Finalized) (proc, object, done, context) -> questions.ask(
                Kind.FINALIZED,
                rankOf(proc),
                new byte[0],
                answer -> Questions.callBack(done, answer.subject(), context)));
        install(ABORT, (Upcalls.Abort) this::onAbort);
        install(DIRECT_MODEX, (Upcalls.Fetch) (proc, infos, infoCount, done, context) -> questions.ask(
                Kind.FETCH,
                rankOf(proc),
                Values.string(proc),
                answer -> loans.giveData(answer.subject(), answer.data(), done, context)));
        install(LOG, (Upcalls.Log) this::onLog);
        install(QUERY, (Upcalls.Query) this::onQuery);
        // Open MPI registers its files for removal this way, and gives up if there is nobody to tell.
        install(JOB_CONTROL, (Upcalls.Ignored) proc -> LibPmix.DONE);
        CollectiveCalls collectives = new CollectiveCalls(questions, loans);
        install(FENCE, (Upcalls.Fence) collectives::fence);
        install(CONNECT, collectives.connection(Collective.Call.CONNECT));
        install(DISCONNECT, collectives.connection(Collective.Call.DISCONNECT));
        install(GROUP, (Upcalls.Group) collectives::group);
        NameCalls names = new NameCalls(questions);
        install(PUBLISH, (Upcalls.Publish) names::publish);
        install(LOOKUP, (Upcalls.Keys) names::lookup);
        install(UNPUBLISH, (Upcalls.Keys) names::unpublish);
        install(SPAWN, SpawnCall.through(questions));
    }

    /** The rank gets no answer, and so waits for its end without adding complaints of its own. */
    private int onAbort(Pointer proc, long serverObject, int status) {
        daemon.accept(new HelperMessage(Kind.ABORTED, status, rankOf(proc)));
        return SUCCESS;
    }

    /** Open MPI 5 prints its errors and help this way. With nobody to take them, libpmix drops them in silence. */
    private void onLog(
            Pointer proc,
            Pointer entries,
            long count,
            long directives,
            long directiveCount,
            @Nullable Pointer done,
            long context) {
        boolean taken = false;
        for (Info entry : Info.all(entries, count)) {
            Kind kind = switch (entry.key()) {
                case "pmix.log.stdout" -> Kind.STDOUT;
                case "pmix.log.stderr" -> Kind.STDERR;
                default -> null;
            };
            byte[] text = entry.text().orElse(null);
            if (kind != null && text != null) {
                daemon.accept(new HelperMessage(
                        kind, 0, rankOf(proc), Arrays.copyOf(text, Math.min(text.length, MAX_TEXT_BYTES))));
                taken = true;
            }
        }
        if (done != null) {
            int status = taken ? SUCCESS : LibPmix.NOT_SUPPORTED;
            answers.execute(() -> Questions.callBack(done, status, context));
        }
    }

    /** A session asks which process sets there are, besides those that its library has built in. */
    private int onQuery(long proc, Pointer queries, long count, Pointer done, long context) {
        Infos results = new Infos(new Arena());
        for (long i = 0; i < count; i++) {
            for (String key : Values.strings(queries.getPointer(i * QUERY_BYTES))) {
                switch (key) {
                    case "pmix.qry.psetnum" ->
                        results.size(key, setup.namedSets().size());
                    case "pmix.qry.psets" -> results.text(key, String.join(",", setup.namedSets()));
                    default -> {}
                }
            }
        }
        if (results.count() == 0) {
            return LibPmix.NOT_SUPPORTED;
        }
        answers.execute(() -> loans.giveInfos(SUCCESS, results, done, context));
        return SUCCESS;
    }

    private void install(int slot, Callback callback) {
        callbacks.add(callback);
        module.putLong(slot * Long.BYTES, Pointer.nativeValue(CallbackReference.getFunctionPointer(callback)));
    }

    private void onData(int status, @Nullable Pointer data, long size, long request) {
        daemon.accept(new HelperMessage(Kind.ANSWER, (int) request, status, Values.copy(data, size)));
    }
}
