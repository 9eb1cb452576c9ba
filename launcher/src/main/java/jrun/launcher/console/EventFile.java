package jrun.launcher.console;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import jrun.launcher.text.JsonWords;
import jrun.protocol.Usage;

/** The lines of {@code --events}. Scripts rely on them: events and fields may be added, but never changed. */
final class EventFile {
    private final JsonFactory json = new JsonFactory();
    private final StreamWriter writer;

    EventFile(StreamWriter writer) {
        this.writer = writer;
    }

    void record(Event event) {
        Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        if (!((event instanceof Event.OfSpawned spawned ? spawned.event() : event) instanceof Event.CleanedUp)) {
            writer.add(() -> line(time, event), () -> {});
        }
    }

    private byte[] line(Instant time, Event event) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (JsonGenerator out = json.createGenerator(line)) {
            out.writeStartObject();
            out.writeStringField("time", time.toString());
            if (event instanceof Event.OfSpawned spawned) {
                writeSpawned(out, spawned.lineage(), spawned.event());
            } else {
                writeFields(out, event, "");
            }
            out.writeEndObject();
        }
        line.write('\n');
        return line.toByteArray();
    }

    /** The events have names of their own, so that a script does not take them for those of the user's job. */
    private static void writeSpawned(JsonGenerator out, Event.Lineage lineage, Event event) throws IOException {
        writeFields(out, event, "spawned_");
        out.writeNumberField("job", lineage.job());
        if (event instanceof Event.JobStarted) {
            out.writeNumberField("parent_job", lineage.parentJob());
            out.writeNumberField("parent_rank", lineage.parentRank());
        }
    }

    private static void writeFields(JsonGenerator out, Event event, String prefix) throws IOException {
        if (event instanceof Event.DaemonUp daemon) {
            out.writeStringField("event", "daemon_up");
            out.writeStringField("host", daemon.host());
        } else if (event instanceof Event.JobStarted job) {
            out.writeStringField("event", prefix + "job_started");
            out.writeStringField("id", job.id());
            out.writeNumberField("ranks", job.ranks());
            writeList(out, "hosts", job.hosts());
        } else if (event instanceof Event.RankStarted rank) {
            out.writeStringField("event", prefix + "rank_started");
            out.writeNumberField("rank", rank.rank());
            out.writeStringField("host", rank.host());
            out.writeNumberField("pid", rank.pid());
        } else if (event instanceof Event.RankEnded rank) {
            out.writeStringField("event", prefix + "rank_ended");
            out.writeNumberField("rank", rank.rank());
            out.writeStringField("host", rank.host());
            out.writeNumberField("status", rank.status());
            out.writeStringField("manner", JsonWords.of(rank.manner()));
            if (rank.usage().isPresent()) {
                Usage usage = rank.usage().get();
                out.writeNumberField("wall_millis", usage.wallMillis());
                out.writeNumberField("cpu_millis", usage.cpuMillis());
                out.writeNumberField("peak_resident_bytes", usage.peakBytes());
            }
        } else if (event instanceof Event.Restarting restart) {
            out.writeStringField("event", "job_restarting");
            out.writeNumberField("restart", restart.count());
            out.writeNumberField("status", restart.status());
            out.writeStringField("cause", restart.cause());
            writeList(out, "messages", restart.messages());
        } else if (event instanceof Event.SpawnedEnded ended) {
            out.writeStringField("event", prefix + "job_ended");
            out.writeNumberField("status", ended.status());
        } else if (event instanceof Event.Ended ended) {
            out.writeStringField("event", "job_ended");
            out.writeNumberField("status", ended.status());
            out.writeStringField("cause", ended.cause());
            writeList(out, "messages", ended.messages());
        }
    }

    private static void writeList(JsonGenerator out, String name, List<String> items) throws IOException {
        out.writeFieldName(name);
        out.writeArray(items.toArray(new String[0]), 0, items.size());
    }
}
