package jrun.launcher.job;

import java.util.HashSet;
import java.util.Set;
import jrun.daemon.message.JobOrder;
import jrun.launcher.console.Terminal;
import jrun.rml.Names;

/** Reads the next piece of stdin when every daemon with a rank that reads it has asked, and no sooner. */
final class InputFlow {
    private final Crew crew;
    private final Terminal terminal;
    private final Set<Integer> open = new HashSet<>();
    private final Set<Integer> busy = new HashSet<>();

    InputFlow(Crew crew, Terminal terminal) {
        this.crew = crew;
        this.terminal = terminal;
        for (int rank : crew.launch().spec().stdinRanks()) {
            open.add(crew.daemonOfRank(rank));
        }
        busy.addAll(open);
    }

    void onWanted(int daemon, boolean stillOpen) {
        if (!stillOpen) {
            open.remove(daemon);
        }
        if (busy.remove(daemon) && busy.isEmpty() && !open.isEmpty()) {
            terminal.read(this::onRead);
        }
    }

    private void onRead(byte[] data) {
        crew.tell(Names.of(open), new JobOrder.Input(crew.job(), data));
        if (data.length > 0) {
            busy.addAll(open);
        }
    }
}
