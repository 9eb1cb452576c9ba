package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Gives libpmix the results that it reads later, on its own thread, and frees them when it is done. For any thread. */
final class Loans {
    private final Map<Long, Runnable> lent = new ConcurrentHashMap<>();
    private final AtomicLong count = new AtomicLong();
    private final Upcalls.Release release =
            loan -> Objects.requireNonNull(lent.remove(loan)).run();

    void giveData(int status, byte[] data, Pointer done, long context) {
        Arena arena = new Arena();
        Pointer copy = data.length == 0 ? null : arena.copyOf(data);
        Questions.callBack(done, status, copy, (long) data.length, context, release, lend(arena::close));
    }

    void giveInfos(int status, Infos results, Pointer done, long context) {
        Pointer array = results.toNative();
        Questions.callBack(
                done,
                status,
                results.count() == 0 ? null : array,
                results.count(),
                context,
                release,
                lend(() -> results.release(array)));
    }

    private long lend(Runnable free) {
        long loan = count.incrementAndGet();
        lent.put(loan, free);
        return loan;
    }
}
