package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the helper has asked the daemon. Questions come on libpmix's thread, and answers on the helper's own. */
final class Questions {
    private final Consumer<HelperMessage> daemon;
    private final Map<Integer, Consumer<HelperMessage>> open = new ConcurrentHashMap<>();
    private final AtomicInteger next = new AtomicInteger();

    Questions(Consumer<HelperMessage> daemon) {
        this.daemon = daemon;
    }

    /** Returns what tells libpmix that a callback will follow. */
    int ask(HelperMessage.Kind kind, int rank, byte[] data, Consumer<HelperMessage> then) {
        int request = next.getAndIncrement();
        open.put(request, then);
        daemon.accept(new HelperMessage(kind, request, rank, data));
        return LibPmix.SUCCESS;
    }

    /** There must be at least one. The answers are in the order of their coming. */
    int askAll(HelperMessage.Kind kind, int rank, List<byte[]> questions, Consumer<List<HelperMessage>> then) {
        List<HelperMessage> answers = new ArrayList<>();
        for (byte[] question : questions) {
            ask(kind, rank, question, answer -> {
                answers.add(answer);
                if (answers.size() == questions.size()) {
                    then.accept(answers);
                }
            });
        }
        return LibPmix.SUCCESS;
    }

    void onAnswer(HelperMessage answer) {
        Objects.requireNonNull(open.remove(answer.request())).accept(answer);
    }

    /** Calls one of libpmix's callbacks. */
    static void callBack(Pointer done, @Nullable Object... arguments) {
        com.sun.jna.Function.getFunction(done).invokeVoid(arguments);
    }
}
