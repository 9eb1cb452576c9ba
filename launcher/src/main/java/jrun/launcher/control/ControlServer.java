package jrun.launcher.control;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jrun.launcher.runtime.Family;
import jrun.os.ErrorText;
import jrun.os.Scratch;
import jrun.os.Threads;
import jrun.rml.EventLoop;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A launcher's {@link ControlSocket}. */
public final class ControlServer implements AutoCloseable {
    /** Further clients wait to be accepted. */
    private static final int MAX_CLIENTS = 64;

    /** A job that is over by then does not pay for a socket that nobody had time to ask. */
    private static final Duration SOON = Duration.ofMillis(400);

    /** Longer than anyone who asks will wait. */
    private static final Duration ANSWER_DEADLINE = Duration.ofMinutes(2);

    private static final long RETRY_MS = 100;

    private final EventLoop loop;
    private final Semaphore permits = new Semaphore(MAX_CLIENTS);
    private @Nullable ServerSocketChannel listener;
    private @Nullable Cleaner cleaner;

    public ControlServer(EventLoop loop) {
        this.loop = loop;
    }

    /** For a job, which runs just as well if it cannot be looked into. */
    public void openSoon(Served served) {
        loop.schedule(SOON, () -> {
            try {
                open(served);
            } catch (IOException | OutOfMemoryError e) {
                LoggerFactory.getLogger("jrun.launch").debug("--ps will not list this job: {}", ErrorText.describe(e));
            }
        });
    }

    public ControlSocket open(Served served) throws IOException {
        Path parent = Scratch.roomiestFirst(ControlSocket.PARENTS).stream()
                .map(Path::of)
                .filter(Files::isWritable)
                .findFirst()
                .orElseThrow(() -> new IOException("none of " + ControlSocket.PARENTS + " is writable"));
        ControlSocket socket = ControlSocket.newIn(parent);
        cleaner = new Cleaner(socket);
        Files.createDirectory(
                socket.directory(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        ServerSocketChannel opened = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        listener = opened;
        opened.bind(socket.address(), MAX_CLIENTS);
        Threads.start("control", () -> acceptAll(opened, served));
        return socket;
    }

    @Override
    public void close() {
        try {
            if (listener != null) {
                listener.close();
            }
            if (cleaner != null) {
                cleaner.cleanNow();
            }
        } catch (IOException | InterruptedException e) {
            // The cleaner acts on the launcher's exit all the same.
        }
    }

    private void acceptAll(ServerSocketChannel from, Served served) {
        ControlSocket.removeAbandoned();
        try {
            while (true) {
                permits.acquire();
                accept(from, served);
            }
        } catch (ClosedChannelException | InterruptedException closed) {
            // The launcher is ending.
        }
    }

    private void accept(ServerSocketChannel from, Served served) throws ClosedChannelException, InterruptedException {
        try {
            SocketChannel socket = from.accept();
            Threads.start("control", () -> serve(socket, served));
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException | OutOfMemoryError outOfDescriptorsOrThreads) {
            // The client waits until another has left.
            permits.release();
            Thread.sleep(RETRY_MS);
        }
    }

    private void serve(SocketChannel socket, Served served) {
        try (socket) {
            ControlRequest request = Framing.receive(socket, ControlRequest.class);
            BlockingQueue<Optional<ControlReply>> answer = new ArrayBlockingQueue<>(1);
            loop.execute(() -> answer(request, served, answer::add));
            Optional<ControlReply> reply = answer.poll(ANSWER_DEADLINE.toSeconds(), TimeUnit.SECONDS);
            if (reply != null && reply.isPresent()) {
                Framing.send(socket, reply.get());
            }
        } catch (IOException | InterruptedException gone) {
            // Whoever asked no longer wants to know.
        } finally {
            permits.release();
        }
    }

    private static ControlReply replyWith(List<Family.View> views) {
        return views.size() == 1 && views.get(0).job() == 1
                ? new ControlReply.View(views.get(0).view())
                : new ControlReply.Views(views);
    }

    private static void answer(ControlRequest request, Served served, Consumer<Optional<ControlReply>> then) {
        if (request instanceof ControlRequest.Inspect inspect) {
            served.job(inspect.job())
                    .ifPresentOrElse(
                            job -> job.inspect(
                                    inspect.withStacks(), views -> then.accept(Optional.of(replyWith(views)))),
                            () -> then.accept(Optional.empty()));
        } else if (request instanceof ControlRequest.Describe) {
            then.accept(Optional.of(new ControlReply.Activities(served.activities())));
        }
    }
}
