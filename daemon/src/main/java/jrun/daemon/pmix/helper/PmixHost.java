package jrun.daemon.pmix.helper;

import static jrun.daemon.pmix.helper.LibPmix.SUCCESS;
import static jrun.daemon.pmix.helper.LibPmix.rankOf;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.HelperMessage.Kind;
import jrun.daemon.wireup.MpiFailures;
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
    private static final int LOG = 17;
    private static final int JOB_CONTROL = 19;
    private static final int GROUP = 25;

    private final Setup setup;
    private final Consumer<HelperMessage> daemon;
    private final LibPmix pmix;
    private final NativeLibrary libc = NativeLibrary.getProcess();
    private final ByteBuffer module = Infos.struct(MODULE_SLOTS * Long.BYTES);
    private final Map<Integer, Question> questions = new ConcurrentHashMap<>();
    private final AtomicInteger nextQuestion = new AtomicInteger();
    private final Upcalls.DataReply dataReply = this::onData;

    /** libpmix calls {@link #onLog} holding a lock that the answer needs, so another thread must give that. */
    private final Executor logAnswers = Executors.newSingleThreadExecutor();

    /** JNA frees a callback's entry point when the callback is collected. */
    private final List<Callback> callbacks = new ArrayList<>();

    PmixHost(Setup setup, Consumer<HelperMessage> daemon) {
        this.setup = setup;
        this.daemon = daemon;
        this.pmix = new LibPmix(setup.library(), setup.namespace());
    }

    /** Returns the message that says that it is ready. */
    HelperMessage start() {
        fillModule();
        pmix.init(Infos.allocate(module), JobDescription.ofServer(setup));
        ServerPort port = ServerPort.find(libc);
        boolean closed = port.admitOnly(setup.clientPort());
        List<Integer> local = new ArrayList<>();
        for (int rank = 0; rank < setup.size(); rank++) {
            if (setup.nodes().ofRank()[rank] == setup.node()) {
                local.add(rank);
            }
        }
        pmix.registerNamespace(local.size(), JobDescription.ofJob(setup));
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
            case ANSWER -> answer(Objects.requireNonNull(questions.remove(message.request())), message);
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
            case DEAD -> pmix.announceDeath(message.subject());
            default -> throw new IllegalArgumentException("the daemon does not send " + message.kind());
        }
    }

    private void fillModule() {
        install(FINALIZED, (Upcalls.Finalized) (proc, object, done, context) ->
                ask(new Question(Kind.FINALIZED, done, context), rankOf(proc), new byte[0]));
        install(ABORT, (Upcalls.Abort)
                (proc, object, status) -> endJob(new HelperMessage(Kind.ABORTED, status, rankOf(proc))));
        install(FENCE, (Upcalls.Fence) (procs, count, infos, infoCount, data, size, done, context) ->
                count == setup.size() || rankOf(procs) == LibPmix.WILDCARD
                        ? ask(new Question(Kind.FENCE, done, context), 0, copy(data, size))
                        : refuse(procs, "a PMIx fence among only some of the ranks"));
        install(DIRECT_MODEX, (Upcalls.Fetch) (proc, infos, infoCount, done, context) ->
                ask(new Question(Kind.FETCH, done, context), rankOf(proc), new byte[0]));
        install(LOG, (Upcalls.Log) this::onLog);
        // Open MPI registers its files for removal this way, and gives up if there is nobody to tell.
        install(JOB_CONTROL, (Upcalls.Request) proc -> LibPmix.DONE);
        for (int slot : new int[] {PUBLISH, LOOKUP, UNPUBLISH}) {
            installRefusal(slot, MpiFailures.NAME_PUBLISHING);
        }
        installRefusal(SPAWN, MpiFailures.SPAWNING);
        installRefusal(CONNECT, "a connection between jobs (MPI_Comm_connect, MPI_Comm_accept)");
        install(GROUP, (Upcalls.Group)
                (operation, name, procs) -> refuse(procs, "a PMIx group (MPI_Comm_create_from_group)"));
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
        for (long i = 0; i < count; i++) {
            Kind kind = switch (Infos.keyAt(entries, i)) {
                case "pmix.log.stdout" -> Kind.STDOUT;
                case "pmix.log.stderr" -> Kind.STDERR;
                default -> null;
            };
            Optional<byte[]> text = Infos.textAt(entries, i);
            if (kind != null && text.isPresent()) {
                daemon.accept(new HelperMessage(kind, 0, rankOf(proc), text.get()));
                taken = true;
            }
        }
        if (done != null) {
            Object[] result = {taken ? SUCCESS : LibPmix.NOT_SUPPORTED, context};
            logAnswers.execute(() -> Function.getFunction(done).invokeVoid(result));
        }
    }

    private void installRefusal(int slot, String what) {
        install(slot, (Upcalls.Request) proc -> refuse(proc, what));
    }

    private void install(int slot, Callback callback) {
        callbacks.add(callback);
        module.putLong(slot * Long.BYTES, Pointer.nativeValue(CallbackReference.getFunctionPointer(callback)));
    }

    private int refuse(Pointer proc, String what) {
        return endJob(HelperMessage.saying(Kind.UNSUPPORTED, Math.max(0, rankOf(proc)), what));
    }

    /** The rank gets no answer, and so waits for its end without adding complaints of its own. */
    private int endJob(HelperMessage why) {
        daemon.accept(why);
        return SUCCESS;
    }

    private int ask(Question question, int subject, byte[] data) {
        int request = nextQuestion.getAndIncrement();
        questions.put(request, question);
        daemon.accept(new HelperMessage(question.kind(), request, subject, data));
        return SUCCESS;
    }

    private void answer(Question question, HelperMessage answer) {
        Function done = Function.getFunction(question.done());
        if (question.kind() == Kind.FINALIZED) {
            done.invokeVoid(new Object[] {answer.subject(), question.context()});
        } else {
            long size = answer.data().length;
            Pointer data = size == 0 ? null : Infos.allocate(answer.data());
            done.invokeVoid(
                    new Object[] {answer.subject(), data, size, question.context(), libc.getFunction("free"), data});
        }
    }

    private void onData(int status, @Nullable Pointer data, long size, long request) {
        daemon.accept(new HelperMessage(Kind.ANSWER, (int) request, status, copy(data, size)));
    }

    private static byte[] copy(@Nullable Pointer data, long size) {
        return data == null ? new byte[0] : data.getByteArray(0, Math.toIntExact(size));
    }

    /** libpmix waits for {@code done} to be called with {@code context}. */
    private record Question(Kind kind, Pointer done, long context) {}
}
