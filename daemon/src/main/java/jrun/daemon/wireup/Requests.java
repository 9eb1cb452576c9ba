package jrun.daemon.wireup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOrder;
import jrun.protocol.JobReport;
import jrun.protocol.Reply;
import jrun.protocol.Request;

/** Carries what one node's ranks ask of the launcher, and brings each reply back. */
public final class Requests {
    private static final int MAX_OPEN = 4096;

    /** A program may try again and again, each time with another name. */
    private static final int MAX_WARNINGS = 16;

    private final JobChannel channel;
    private final Map<Integer, Open> open = new HashMap<>();
    private final Set<String> warned = new HashSet<>();
    private int nextNumber;

    private record Open(int rank, Consumer<Reply> then) {}

    Requests(JobChannel channel) {
        this.channel = channel;
    }

    /** There is no reply once the rank has left, or the job is being stopped. */
    public void ask(int rank, Request request, Consumer<Reply> then) {
        if (open.size() == MAX_OPEN) {
            then.accept(new Reply.Refused(
                    Reply.Reason.OVER_LIMIT,
                    "this host's ranks have " + MAX_OPEN + " requests open, which is the limit"));
            return;
        }
        open.put(nextNumber, new Open(rank, then));
        channel.report(new JobReport.Asked(channel.job(), rank, nextNumber++, request));
    }

    /** For a native library, which passes on no more than an error's class, so that the user hears why from jrun. */
    public void askFor(String call, int rank, Request request, Consumer<Reply> then) {
        ask(rank, request, reply -> {
            if (reply instanceof Reply.Refused refused) {
                warn(rank, call, refused.why());
            }
            then.accept(reply);
        });
    }

    /** Says once why a call gets an error. */
    public void warn(int rank, String call, String why) {
        if (warned.size() < MAX_WARNINGS && warned.add(call + why)) {
            channel.report(new JobReport.Notice(channel.job(), call + " fails in rank " + rank + ": " + why));
        }
    }

    public void onAnswer(JobOrder.Answer answer) {
        Open request = open.remove(answer.number());
        if (request != null) {
            request.then.accept(answer.reply());
        }
    }

    void onLeft(int rank) {
        open.values().removeIf(request -> request.rank == rank);
    }
}
