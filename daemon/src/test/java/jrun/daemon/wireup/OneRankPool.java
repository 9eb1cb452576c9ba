package jrun.daemon.wireup;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.ProcessLimits;
import jrun.protocol.JobChannel;
import jrun.protocol.Launch;
import jrun.protocol.LocalMessages;
import jrun.protocol.Messenger;
import jrun.protocol.Tag;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.RankMap;
import jrun.rml.Link;
import jrun.rml.Names;
import jrun.rml.Rml;
import jrun.rml.ThreadLoop;

/** A pool of one endpoint, on which job 1 has its only rank. */
final class OneRankPool implements Rml.Listener {
    private final ThreadLoop loop = new ThreadLoop();
    final Rml<Tag> rml = new Rml<>(0, 1, Tag.class, loop, this);
    final NodeFences fences = new NodeFences(rml);

    WireUp wireUp(JobChannel channel) {
        return new WireUp(channel, fences, rank -> {}, (rank, stream, text, taken) -> {});
    }

    JobChannel channel(boolean ulfm) {
        JobSpec spec = new JobSpec(
                List.of("n0"),
                RankMap.of(0),
                List.of(),
                List.of(1),
                new JobSpec.Slots(1, List.of(1), List.of()),
                Binding.NONE,
                Map.of(),
                new JobSpec.Streams(0, 0, false, false),
                List.of(),
                Map.of(),
                false,
                Optional.empty());
        Launch launch = new Launch(
                1,
                "id",
                spec.shared(),
                Names.range(0, 1).bounds(),
                Duration.ZERO,
                Duration.ofDays(1),
                ProcessLimits.INHERITED,
                "run",
                0,
                0,
                ulfm,
                false,
                Optional.empty(),
                false,
                0,
                Optional.empty());

        return new JobChannel(launch, spec.byHost(Map.of()).get(0), new Messenger(rml, new LocalMessages()), loop);
    }

    /** Delivers what has been sent so far. */
    void run() throws InterruptedException {
        loop.execute(loop::stop);
        loop.run();
    }

    @Override
    public void onOverflow(String problem) {
        throw new AssertionError(problem);
    }

    @Override
    public void onLost(int name, Link.Loss loss) {
        throw new AssertionError(loss.reason());
    }
}
