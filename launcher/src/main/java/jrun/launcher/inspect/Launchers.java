package jrun.launcher.inspect;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jrun.daemon.ExitStatus;
import jrun.daemon.os.Threads;
import jrun.launcher.control.Activity;
import jrun.launcher.control.ControlSocket;
import jrun.launcher.control.Framing;
import jrun.launcher.control.Reply;
import jrun.launcher.control.Request;
import jrun.launcher.job.JobView;
import jrun.launcher.options.UsageException;

/** This user's running launchers on this host, as they described themselves a moment ago. */
final class Launchers {
    private static final Duration DESCRIBE_DEADLINE = Duration.ofSeconds(3);
    private static final Duration INSPECT_DEADLINE = Duration.ofSeconds(20);

    private final Map<Activity, ControlSocket> sockets = new LinkedHashMap<>();

    /** Asks them all at once, so that several that are suspended cost no more time than one. */
    Launchers() throws InterruptedException {
        Map<ControlSocket, FutureTask<Reply>> questions = new LinkedHashMap<>();
        ControlSocket.all().forEach(socket -> questions.put(socket, ask(socket, new Request.Describe())));
        long deadlineNs = System.nanoTime() + DESCRIBE_DEADLINE.toNanos();
        for (Map.Entry<ControlSocket, FutureTask<Reply>> question : questions.entrySet()) {
            ControlSocket socket = question.getKey();
            try {
                Reply reply = question.getValue().get(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS);
                ((Reply.Activities) reply).activities().forEach(activity -> sockets.put(activity, socket));
            } catch (TimeoutException suspended) {
                question.getValue().cancel(true);
                sockets.put(
                        new Activity(
                                socket.pid(), "job", "not_answering", Optional.empty(), 0, List.of(), 0, List.of()),
                        socket);
            } catch (ExecutionException ended) {
                // It has ended since the directory was read.
            }
        }
    }

    List<Activity> activities() {
        return new ArrayList<>(sockets.keySet());
    }

    Activity find(String id) throws UsageException {
        for (Activity activity : sockets.keySet()) {
            if (Long.toString(activity.id()).equals(id)) {
                return activity;
            }
        }
        throw new UsageException("you have no job or pool '" + id + "' on this host; jrun --ps lists them");
    }

    JobView inspect(Activity job, boolean withStacks) throws UsageException, InterruptedException {
        ControlSocket socket = sockets.get(job);
        String trouble = "is " + job.state().replace('_', ' ');
        if (socket != null && (job.state().equals("running") || job.state().equals("ending"))) {
            try {
                Reply reply = ask(socket, new Request.Inspect(job.id(), withStacks))
                        .get(INSPECT_DEADLINE.toSeconds(), TimeUnit.SECONDS);
                return ((Reply.View) reply).view();
            } catch (ExecutionException ended) {
                trouble = "has just ended";
            } catch (TimeoutException e) {
                trouble = "is not answering";
            }
        }
        throw new UsageException(
                "job " + job.id() + " " + trouble + ", so there are no ranks to show", ExitStatus.JRUN_FAILED);
    }

    private static FutureTask<Reply> ask(ControlSocket socket, Request request) {
        FutureTask<Reply> question = new FutureTask<>(() -> exchange(socket, request));
        Threads.start("ask", question);
        return question;
    }

    private static Reply exchange(ControlSocket socket, Request request) throws IOException {
        try (SocketChannel channel = socket.connect()) {
            Framing.send(channel, request);
            return Framing.receive(channel, Reply.class);
        }
    }
}
