package jrun.launcher.console;

import java.util.function.Consumer;
import jrun.launcher.plan.output.OutputFormat;
import jrun.protocol.spec.Stream;

/** A spawned job's share of its family's console. */
record SpawnedTerminal(Console console, Event.Lineage lineage, OutputFormat format) implements JobTerminal {
    @Override
    public void say(String text) {
        console.say("job " + lineage.job() + ": " + text);
    }

    @Override
    public void write(int rank, Stream stream, byte[] data, Runnable written) {
        console.write(format, rank, stream, data, written);
    }

    @Override
    public boolean isBacklogged() {
        return console.isBacklogged();
    }

    @Override
    public void hurry() {
        console.hurry();
    }

    @Override
    public void record(Event event) {
        console.record(new Event.OfSpawned(lineage, event));
    }

    @Override
    public void read(Consumer<byte[]> then) {
        throw new IllegalStateException("no rank of a spawned job reads stdin");
    }
}
