package jrun.os;

import sun.misc.SignalHandler;

/** The one user of {@code sun.misc.Signal}, which the JDK keeps in {@code jdk.unsupported} for want of a successor. */
public final class SignalHandlers {
    private SignalHandlers() {}

    /** Runs {@code action} on a new thread for each delivery. A HUP that nohup has set aside stays ignored. */
    public static void handle(Signal signal, Runnable action) {
        sun.misc.Signal.handle(new sun.misc.Signal(signal.name()), delivered -> action.run());
    }

    /** As {@link #handle}, for a signal that means more the second time. It leaves out {@link Repeats}. */
    public static void handleDistinct(Signal signal, Runnable action) {
        Repeats repeats = new Repeats();
        handle(signal, () -> {
            if (repeats.isNew(System.nanoTime())) {
                action.run();
            }
        });
    }

    public static void ignore(Signal signal) {
        sun.misc.Signal.handle(new sun.misc.Signal(signal.name()), SignalHandler.SIG_IGN);
    }
}
