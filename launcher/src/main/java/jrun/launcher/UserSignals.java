package jrun.launcher;

import java.util.List;
import java.util.function.Consumer;
import jrun.launcher.client.Client;
import jrun.launcher.runtime.JobRuntime;
import jrun.os.Signal;
import jrun.os.SignalHandlers;
import jrun.rml.EventLoop;

/** What the signals sent to the launcher mean. Ranks, ssh and srun are in other sessions, and get none of them. */
final class UserSignals {
    private UserSignals() {}

    static void install(JobRuntime runtime, Client client, EventLoop loop, Consumer<Signal> interruptions) {
        for (Signal signal : List.of(Signal.INT, Signal.TERM, Signal.HUP)) {
            SignalHandlers.handleDistinct(signal, () -> loop.execute(() -> interruptions.accept(signal)));
        }
        for (Signal signal : List.of(Signal.USR1, Signal.USR2, Signal.ALRM)) {
            SignalHandlers.handleDistinct(signal, () -> loop.execute(() -> runtime.forward(signal)));
        }
        JobControl jobControl = new JobControl(runtime, client, loop);
        SignalHandlers.handle(Signal.TSTP, jobControl::onStop);
        SignalHandlers.handle(Signal.CONT, jobControl::onContinue);
        // Reading the terminal from the background would otherwise stop the whole launcher.
        SignalHandlers.ignore(Signal.TTIN);
    }
}
