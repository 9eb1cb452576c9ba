package jrun.launcher.runtime.job;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import jrun.launcher.console.JobTerminal;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.rml.Credit;

/** Writes ranks' output, and gives daemons their credit back only once it is written. */
final class OutputFlow {
    /** With very many daemons a window is smaller than a long line. So many such lines may be under way at once. */
    private static final int TURNS = 16;

    private final JobDaemons daemons;
    private final JobTerminal terminal;
    private final int window;
    private final Deque<Integer> wantingTurn = new ArrayDeque<>();
    private final Set<Integer> holdingTurn = new HashSet<>();
    private int turnsInUse;
    private long piecesWritten;

    OutputFlow(JobDaemons daemons, JobTerminal terminal) {
        this.daemons = daemons;
        this.terminal = terminal;
        this.window = daemons.launch().window();
    }

    long piecesWritten() {
        return piecesWritten;
    }

    void onOutput(int daemon, JobReport.Output output) {
        int cost = Credit.cost(output.data().length);
        if (cost > window) {
            holdingTurn.remove(daemon);
        }
        terminal.write(output.rank(), output.stream(), output.data(), () -> {
            piecesWritten++;
            if (cost > window) {
                endTurn();
            } else {
                daemons.tell(daemon, new JobOrder.OutputCredit(daemons.job(), cost));
            }
        });
    }

    void onTurnWanted(int daemon) {
        wantingTurn.add(daemon);
        giveTurns();
    }

    void onGone(int daemon) {
        wantingTurn.remove(daemon);
        if (holdingTurn.remove(daemon)) {
            endTurn();
        }
    }

    private void endTurn() {
        turnsInUse--;
        giveTurns();
    }

    private void giveTurns() {
        for (; turnsInUse < TURNS && !wantingTurn.isEmpty(); turnsInUse++) {
            int daemon = wantingTurn.remove();
            holdingTurn.add(daemon);
            daemons.tell(daemon, new JobOrder.OutputTurn(daemons.job()));
        }
    }
}
