package jrun.launcher.client.inspect;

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
import jrun.launcher.cli.UsageException;
import jrun.launcher.control.Activity;
import jrun.launcher.control.ControlReply;
import jrun.launcher.control.ControlRequest;
import jrun.launcher.control.ControlSocket;
import jrun.launcher.control.Framing;
import jrun.launcher.runtime.Family;
import jrun.os.ExitStatus;
import jrun.os.Threads;

/** This user's running launchers on this host, as they described themselves a moment ago. */
final class Launchers {
    private static final Duration DESCRIBE_DEADLINE = Duration.ofSeconds(3);
    private static final Duration INSPECT_DEADLINE = Duration.ofSeconds(20);

    private final Map<Activity, ControlSocket> sockets = new LinkedHashMap<>();

    /** Asks them all at once, so that several that are suspended cost no more time than one. */
    Launchers() throws InterruptedException {
        Map<ControlSocket, FutureTask<ControlReply>> questions = new LinkedHashMap<>();
        ControlSocket.all().forEach(socket -> questions.put(socket, ask(socket, new ControlRequest.Describe())));
        long deadlineNs = System.nanoTime() + DESCRIBE_DEADLINE.toNanos();
        for (Map.Entry<ControlSocket, FutureTask<ControlReply>> question : questions.entrySet()) {
            ControlSocket socket = question.getKey();
            try {
                ControlReply reply = question.getValue().get(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS);
                ((ControlReply.Activities) reply).activities().forEach(activity -> sockets.put(activity, socket));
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
        return sockets.keySet().stream()
                .filter(activity -> Long.toString(activity.id()).equals(id))
                .findFirst()
                .orElseThrow(() ->
                        new UsageException("you have no job or pool '" + id + "' on this host; jrun --ps lists them"));
    }

    List<Family.View> inspect(Activity job, boolean withStacks) throws UsageException, InterruptedException {
        ControlSocket socket = sockets.get(job);
        String trouble = "is " + job.state().replace('_', ' ');
        if (socket != null && (job.state().equals("running") || job.state().equals("ending"))) {
            try {
                ControlReply reply = ask(socket, new ControlRequest.Inspect(job.id(), withStacks))
                        .get(INSPECT_DEADLINE.toSeconds(), TimeUnit.SECONDS);
                return reply instanceof ControlReply.View alone
                        ? List.of(new Family.View(1, alone.view()))
                        : ((ControlReply.Views) reply).jobs();
            } catch (ExecutionException ended) {
                trouble = "has just ended";
            } catch (TimeoutException e) {
                trouble = "is not answering";
            }
        }
        throw new UsageException(
                "job " + job.id() + " " + trouble + ", so there are no ranks to show", ExitStatus.JRUN_FAILED);
    }

    private static FutureTask<ControlReply> ask(ControlSocket socket, ControlRequest request) {
        FutureTask<ControlReply> question = new FutureTask<>(() -> exchange(socket, request));
        Threads.start("ask", question);
        return question;
    }

    private static ControlReply exchange(ControlSocket socket, ControlRequest request) throws IOException {
        try (SocketChannel channel = socket.connect()) {
            Framing.send(channel, request);
            return Framing.receive(channel, ControlReply.class);
        }
    }
}
