package jrun.launcher.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.daemon.spec.RankMap;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;

/** Where daemons are needed, and what they will run. */
public final class Plan {
    private final Command.Run run;
    private final Invocation in;
    private final List<Host> hosts = new ArrayList<>();
    private final List<Integer> slots = new ArrayList<>();

    private Plan(Command.Run run, Invocation in) {
        this.run = run;
        this.in = in;
        for (String entry : run.options().getOrDefault("-H", in.hostName()).split(",", -1)) {
            String[] parts = entry.split(":", -1);
            for (int i = 0; i < (parts.length > 1 ? Integer.parseInt(parts[1]) : 1); i++) {
                slots.add(hosts.size());
            }
            hosts.add(new Host(parts[0], Optional.empty(), OptionalInt.empty(), parts[0].equals(in.hostName())));
        }
    }

    public static Plan of(Command.Run run, Invocation in) throws UsageException {
        return new Plan(run, in);
    }

    public static Plan of(Command.Doctor doctor, Invocation in) throws UsageException {
        return new Plan(new Command.Run(doctor.settings(), java.util.Map.of(), List.of()), in);
    }

    public StartMethod startMethod() {
        return run.options().containsKey("--launcher") ? StartMethod.FORK : StartMethod.SSH;
    }

    public List<Host> hosts() {
        return hosts;
    }

    public List<Integer> hetGroups() {
        return List.of();
    }

    public List<String> warnings() {
        return List.of();
    }

    public Optional<String> listingInsteadOfLaunch() throws UsageException {
        return Optional.empty();
    }

    public JobSpec jobSpec(List<NodeFacts> facts) throws UsageException {
        int[] map = new int[Integer.parseInt(run.options().getOrDefault("-np", "" + slots.size()))];
        for (int rank = 0; rank < map.length; rank++) {
            map[rank] = slots.get(rank % slots.size());
        }
        return new JobSpec(
                hosts.stream().map(Host::name).toList(),
                RankMap.of(map),
                run.words(),
                in.environment(),
                in.directory(),
                List.of());
    }

    public String listing(JobSpec spec) {
        return "";
    }
}
