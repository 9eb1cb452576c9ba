package jrun.launcher.rendezvous;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.os.Signal;

/** A signal that a scheduler sends to every host is one interruption. A second is one that some host has got twice. */
final class Interruptions {
    private final Map<String, Integer> countByHost = new HashMap<>();
    private final List<Signal> early = new ArrayList<>();
    private Consumer<Signal> listener = early::add;
    private int told;

    void sendTo(Consumer<Signal> next) {
        listener = next;
        early.forEach(next);
    }

    boolean hasBegun() {
        return told > 0;
    }

    void add(String host, Signal signal) {
        if (countByHost.merge(host, 1, Integer::sum) > told) {
            told++;
            listener.accept(signal);
        }
    }
}
