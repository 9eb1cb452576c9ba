package jrun.launcher.client.doctor;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import jrun.launcher.cli.Settings;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.Resources;
import jrun.launcher.plan.output.OutputFormat;
import jrun.os.Dialect;
import jrun.os.ProcessLimits;
import jrun.protocol.spec.Binding;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.RankMap;
import jrun.start.Host;

/** The job by which the doctor finds whether ranks start: one shell on each host, which does nothing. */
record EmptyJob(Settings settings, Map<String, String> environment) implements JobPlan {
    /** A limit that the user's settings have for jobs is not meant for the doctor. */
    @Override
    public Optional<Duration> timeLimit() {
        return Optional.empty();
    }

    @Override
    public Placement place(Resources offer) {
        List<String> hosts = offer.pool().hosts().stream().map(Host::name).toList();
        int size = hosts.size();
        Program shell = new Program(
                new Program.Native("/bin/sh", List.of()),
                List.of("-c", ":"),
                List.of(),
                "/",
                true,
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                Dialect.OMPI);
        JobSpec spec = new JobSpec(
                hosts,
                RankMap.of(IntStream.range(0, size).toArray()),
                List.of(shell),
                List.of(size),
                new JobSpec.Slots(size, Collections.nCopies(size, 1), List.of()),
                Binding.NONE,
                environment,
                new JobSpec.Streams(0, 0, false, false),
                List.of(),
                Map.of(),
                false,
                Optional.empty());
        return new Placement(spec, ProcessLimits.INHERITED, OutputFormat.plain(spec), "", Optional.empty());
    }
}
