package jrun.daemon.wireup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.ToRank;
import jrun.os.hardware.Ranges;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOutline;
import jrun.protocol.JobReport;
import jrun.protocol.Launch;
import jrun.protocol.MpiLibrary;
import jrun.protocol.Reply;
import jrun.protocol.Request;

/** What one Java rank asks about names and other jobs. It hears only of the jobs that it has had to do with. */
final class JavaRelations implements OtherJobsNews.Listener {
    /** Among the keys of a spawn by package mpi: the port to which the new ranks are to connect. */
    static final String PORT_KEY = "jrun.mpi.port";

    private final JobChannel channel;
    private final WireUp wireUp;
    private final int rank;
    private final Consumer<ToRank> toRank;
    private final Set<Integer> watched = new HashSet<>();

    JavaRelations(JobChannel channel, WireUp wireUp, int rank, Consumer<ToRank> toRank) {
        this.channel = channel;
        this.wireUp = wireUp;
        this.rank = rank;
        this.toRank = toRank;
        wireUp.otherJobs().add(this);
    }

    void onRequest(ToDaemon.AboutOthers request) {
        if (request instanceof ToDaemon.Spawn spawn) {
            ask(spawn.request(), spawnOf(spawn), reply -> introduce(spawn.request(), (Reply.Described) reply));
        } else if (request instanceof ToDaemon.Connect connect) {
            connect(connect.request(), connect.id());
        } else if (request instanceof ToDaemon.Disconnect disconnect) {
            ask(disconnect.request(), new Request.Connect(disconnect.job(), false));
        } else if (request instanceof ToDaemon.OwnId ownId) {
            toRank.accept(new ToRank.Answer(
                    ownId.request(), channel.launch().uniqueId().getBytes(UTF_8)));
        } else if (request instanceof ToDaemon.Publish publish) {
            Request.Datum value = new Request.Datum(0, publish.value());
            ask(
                    publish.forJob() ? JobReport.Asked.NODE : rank,
                    publish.request(),
                    new Request.Publish(publish.name(), value, false, false),
                    done -> toRank.accept(new ToRank.Answer(publish.request(), null)));
        } else if (request instanceof ToDaemon.Unpublish unpublish) {
            ask(unpublish.request(), new Request.Unpublish(Optional.of(unpublish.name())));
        } else if (request instanceof ToDaemon.Lookup lookup) {
            lookUp(lookup);
        }
    }

    void onPacketFrom(int job) {
        watched.add(job);
    }

    void close() {
        wireUp.otherJobs().remove(this);
    }

    @Override
    public void onOtherDeparted(int job, List<Integer> ranks) {
        if (watched.contains(job)) {
            toRank.accept(new ToRank.Left(
                    job, ranks.stream().mapToInt(Integer::intValue).toArray()));
        }
    }

    @Override
    public void onOtherDead(int job, List<Integer> ranks) {
        if (watched.contains(job)) {
            toRank.accept(new ToRank.Died(
                    job, ranks.stream().mapToInt(Integer::intValue).toArray()));
        }
    }

    @Override
    public void onOtherEnded(int job, int status) {
        if (watched.remove(job)) {
            toRank.accept(new ToRank.Ended(job, status));
        }
    }

    private Request spawnOf(ToDaemon.Spawn spawn) {
        List<Request.App> apps = spawn.programs().stream()
                .map(each ->
                        new Request.App(each.command(), each.ranks(), channel.directoryOf(rank), Map.of(), each.info()))
                .toList();
        return spawn.port().isEmpty()
                ? new Request.Spawn(apps, Optional.empty(), Map.of())
                : new Request.Spawn(apps, Optional.of(MpiLibrary.JAVA), Map.of(PORT_KEY, spawn.port()));
    }

    private void connect(int request, String id) {
        Optional<Launch.Parent> parent = channel.launch().parent();
        if (id.equals(channel.launch().uniqueId())) {
            toRank.accept(new ToRank.Failed(request, "a job cannot connect to itself"));
        } else if (!id.isEmpty()) {
            ask(request, new Request.Describe(id), reply -> {
                Reply.Described other = (Reply.Described) reply;
                wireUp.requests().ask(rank, new Request.Connect(other.job().job(), true), done -> {});
                introduce(request, other);
            });
        } else if (parent.isPresent()) {
            introduce(request, new Reply.Described(parent.get().job(), ""));
            // To be told again what there has been to tell of it.
            wireUp.otherJobs().add(this);
        } else {
            toRank.accept(new ToRank.Answer(request, null));
        }
    }

    private void introduce(int request, Reply.Described other) {
        JobOutline job = other.job();
        watched.add(job.job());
        toRank.accept(new ToRank.Other(request, job.job(), job.size(), job.uniqueId()));
        if (!other.departed().isEmpty()) {
            toRank.accept(new ToRank.Left(
                    job.job(), Ranges.parse(other.departed()).stream().toArray()));
        }
    }

    private void lookUp(ToDaemon.Lookup lookup) {
        Duration patience = Duration.ofMillis(Math.max(0, lookup.millis()));
        String awaited = "for someone to publish '" + lookup.name() + "'";
        wireUp.requests().ask(rank, new Request.Lookup(lookup.name(), patience, awaited), reply -> {
            if (reply instanceof Reply.Refused refused && refused.reason() == Reply.Reason.OVER_LIMIT) {
                toRank.accept(new ToRank.Failed(lookup.request(), refused.why()));
            } else {
                toRank.accept(new ToRank.Answer(
                        lookup.request(),
                        reply instanceof Reply.Found found ? found.value().bytes() : null));
            }
        });
    }

    private void ask(int request, Request question) {
        ask(request, question, done -> toRank.accept(new ToRank.Answer(request, null)));
    }

    private void ask(int request, Request question, Consumer<Reply> unlessRefused) {
        ask(rank, request, question, unlessRefused);
    }

    private void ask(int asker, int request, Request question, Consumer<Reply> unlessRefused) {
        wireUp.requests().ask(asker, question, reply -> {
            if (reply instanceof Reply.Refused refused) {
                toRank.accept(new ToRank.Failed(request, refused.why()));
            } else {
                unlessRefused.accept(reply);
            }
        });
    }
}
