package jrun.launcher.runtime.job;

import java.util.HashSet;
import java.util.Set;
import jrun.launcher.console.JobTerminal;
import jrun.protocol.JobOrder;
import jrun.rml.Names;

/** Reads the next piece of stdin when every daemon with a rank that reads it has asked, and no sooner. */
final class InputFlow {
    private final JobDaemons daemons;
    private final JobTerminal terminal;
    private final Set<Integer> open = new HashSet<>();
    private final Set<Integer> busy = new HashSet<>();

    InputFlow(JobDaemons daemons, JobTerminal terminal) {
        this.daemons = daemons;
        this.terminal = terminal;
        for (int rank : daemons.launch().spec().stdinRanks()) {
            open.add(daemons.daemonOf(rank));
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
        daemons.tell(Names.of(open), new JobOrder.Input(daemons.job(), data));
        if (data.length > 0) {
            busy.addAll(open);
        }
    }
}
