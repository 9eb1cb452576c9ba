package jrun.protocol;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The launcher's orders for the thread that prepares a job's ranks, which blocks for each. */
public final class Answers {
    /** Long enough for the launcher to send other nodes a very large file first. */
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    private final JobChannel channel;

    /** It holds only what has been asked for. An empty one cancels. */
    private final BlockingQueue<Optional<JobOrder>> queue = new LinkedBlockingQueue<>();

    public Answers(JobChannel channel) {
        this.channel = channel;
    }

    public void add(JobOrder answer) {
        queue.add(Optional.of(answer));
    }

    public void cancel() {
        queue.add(Optional.empty());
    }

    public void ask(JobReport request) {
        channel.loop().execute(() -> channel.report(request));
    }

    /** Blocks for the next. {@code what} names it, for the message if it does not come. */
    public <A extends JobOrder> A await(Class<A> type, String what) throws NoAnswerException {
        Optional<JobOrder> answer;
        try {
            answer = queue.poll(DEADLINE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw new NoAnswerException("interrupted while waiting for " + what);
        }
        if (answer == null) {
            throw new NoAnswerException("waited " + DEADLINE.toMinutes() + " minutes for " + what);
        }
        return type.cast(answer.orElseThrow(() -> new NoAnswerException("the job was stopped")));
    }

    /** No fault of this node's, so there is no use in trying another way. */
    public static final class NoAnswerException extends IOException {
        private static final long serialVersionUID = 1;

        NoAnswerException(String message) {
            super(message);
        }
    }
}
