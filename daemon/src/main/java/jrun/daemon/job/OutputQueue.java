package jrun.daemon.job;

import java.util.ArrayDeque;
import java.util.Deque;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;
import jrun.rml.Credit;

/** Output that is waiting for the launcher's credit. No pipe is read while it holds any, which is its bound. */
final class OutputQueue {
    private final JobChannel channel;
    private final int window;
    private final Credit credit;
    private final Deque<JobReport.Output> waiting = new ArrayDeque<>();
    private Runnable onEmpty = () -> {};
    private State state = State.FLOWING;

    private enum State {
        FLOWING,
        AWAITING_TURN,
        DISCARDING
    }

    OutputQueue(JobChannel channel) {
        this.channel = channel;
        this.window = channel.launch().window();
        this.credit = new Credit(window);
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void add(JobReport.Output output) {
        if (state != State.DISCARDING) {
            waiting.add(output);
            flow();
        }
    }

    void onCredit(int cost) {
        credit.refund(cost);
        flow();
    }

    void onTurn() {
        state = State.FLOWING;
        channel.report(waiting.remove());
        flow();
    }

    void discard() {
        state = State.DISCARDING;
        waiting.clear();
        flow();
    }

    void whenEmpty(Runnable then) {
        onEmpty = then;
        flow();
    }

    private void flow() {
        while (state == State.FLOWING && !waiting.isEmpty()) {
            int cost = Credit.cost(waiting.element().data().length);
            if (cost > window) {
                state = State.AWAITING_TURN;
                channel.report(new JobReport.TurnWanted(channel.job()));
            } else if (credit.trySpend(cost)) {
                channel.report(waiting.remove());
            } else {
                return;
            }
        }
        if (waiting.isEmpty()) {
            Runnable then = onEmpty;
            onEmpty = () -> {};
            then.run();
        }
    }
}
