package jrun.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;
import org.jspecify.annotations.Nullable;

/** Stands in for the daemon under plain {@code java}, where the job is this process. It answers from within send. */
final class SoloLink implements DaemonLink {
    private final Map<String, byte[]> values = new HashMap<>();
    private final Map<String, byte[]> names = new HashMap<>();
    private @Nullable Listener listener;

    @Override
    public void start(Listener listener) {
        this.listener = listener;
    }

    @Override
    public long send(ToDaemon message) {
        if (message instanceof ToDaemon.Join) {
            reply(new ToRank.Welcome(1, 0, 1));
        } else if (message instanceof ToDaemon.Put put) {
            values.put(put.key(), put.value().clone());
        } else if (message instanceof ToDaemon.Get get) {
            byte[] value = values.get(get.key());
            reply(new ToRank.Answer(get.request(), value == null ? null : value.clone()));
        } else if (message instanceof ToDaemon.Fence fence) {
            reply(new ToRank.Answer(fence.request(), null));
        } else if (message instanceof ToDaemon.Mpi mpi) {
            reply(new ToRank.Answer(mpi.request(), null));
        } else if (message instanceof ToDaemon.HostOf hostOf) {
            reply(new ToRank.Answer(hostOf.request(), hostName().getBytes(UTF_8)));
        } else if (message instanceof ToDaemon.Abort) {
            Objects.requireNonNull(listener).onLost("the job was aborted");
        } else if (message instanceof ToDaemon.Waiting) {
            // There is no launcher to tell.
        } else if (message instanceof ToDaemon.Send) {
            throw new IllegalStateException("a rank's messages to itself do not pass through its link");
        } else if (message instanceof ToDaemon.AboutOthers request) {
            answerAboutOthers(request);
        }
        return 0;
    }

    /** There are no other jobs, and so a look-up does not wait. */
    private void answerAboutOthers(ToDaemon.AboutOthers message) {
        if (message instanceof ToDaemon.Spawn spawn) {
            reply(new ToRank.Failed(spawn.request(), "only a program that jrun has started can spawn"));
        } else if (message instanceof ToDaemon.Connect connect) {
            reply(
                    connect.id().isEmpty()
                            ? new ToRank.Answer(connect.request(), null)
                            : new ToRank.Failed(connect.request(), "only a program that jrun has started can connect"));
        } else if (message instanceof ToDaemon.OwnId ownId) {
            reply(new ToRank.Answer(ownId.request(), "alone".getBytes(UTF_8)));
        } else if (message instanceof ToDaemon.Publish publish) {
            boolean isNew = names.putIfAbsent(publish.name(), publish.value().clone()) == null;
            replyWhether(isNew, publish.request(), "'" + publish.name() + "' is published already");
        } else if (message instanceof ToDaemon.Unpublish unpublish) {
            boolean wasThere = names.remove(unpublish.name()) != null;
            replyWhether(wasThere, unpublish.request(), "this job has not published '" + unpublish.name() + "'");
        } else if (message instanceof ToDaemon.Lookup lookup) {
            byte[] value = names.get(lookup.name());
            reply(new ToRank.Answer(lookup.request(), value == null ? null : value.clone()));
        } else if (message instanceof ToDaemon.Disconnect) {
            throw new IllegalStateException("there is no other job");
        }
    }

    private void replyWhether(boolean done, int request, String whyNot) {
        reply(done ? new ToRank.Answer(request, null) : new ToRank.Failed(request, whyNot));
    }

    @Override
    public long written() {
        return 0;
    }

    @Override
    public void close() {
        values.clear();
    }

    private void reply(ToRank message) {
        Objects.requireNonNull(listener).onMessages(List.of(message));
    }

    /** InetAddress would ask DNS, which can take many seconds. */
    private static String hostName() {
        try (InputStream in = new FileInputStream("/proc/sys/kernel/hostname")) {
            return new String(in.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            return "localhost";
        }
    }
}
