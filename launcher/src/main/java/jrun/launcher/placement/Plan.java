package jrun.launcher.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.NodeFacts;
import jrun.launcher.allocation.Allocation;
import jrun.launcher.allocation.Host;
import jrun.launcher.allocation.Hostfiles;
import jrun.launcher.allocation.Offer;
import jrun.launcher.allocation.StartMethod;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Option;
import jrun.launcher.options.Options;
import jrun.launcher.options.Segment;
import jrun.launcher.options.UsageException;
import jrun.launcher.options.Value;
import jrun.launcher.output.OutputOptions;

/** Where daemons are needed, and what they will run. Planning reads the files that the user named, and no more. */
public final class Plan {
    private final Allocation allocation;
    private final Policy policy;
    /** The nodes of the allocation that get a daemon. */
    private final List<Integer> started;
    /** Empty for {@code --doctor} and {@code --pool}. */
    private final Optional<JobPlanner> job;

    private final Optional<HydraAlternative> hydra;
    private final Optional<WorkingDirectory> examined;
    private final List<String> ignoredSettings;
    private final boolean showsAllocation;
    private final boolean showsMap;
    private final boolean launches;

    private Plan(
            Allocation allocation,
            Policy policy,
            List<Integer> started,
            Optional<JobPlanner> job,
            Optional<HydraAlternative> hydra,
            Optional<WorkingDirectory> examined,
            Options options)
            throws UsageException {
        this.allocation = allocation;
        this.policy = policy;
        this.started = List.copyOf(started);
        this.job = job;
        this.hydra = hydra;
        this.ignoredSettings = options.warnings();
        this.examined = examined;
        this.launches = !options.isOn(Option.DO_NOT_LAUNCH);
        this.showsAllocation = options.isOn(Option.DISPLAY_ALLOCATION);
        this.showsMap = options.isOn(Option.DISPLAY_MAP, !launches && !showsAllocation);
        if (started.isEmpty()) {
            throw new UsageException(
                    "no host has a slot in " + allocation.offers().get(0).source());
        }
    }

    public static Plan of(Command.Run run, Invocation in) throws UsageException {
        Hostfiles files = new Hostfiles(in.directory());
        return explained(run, request -> Allocation.of(run.options(), run.segments(), request, files, in), in);
    }

    /** A job on some of a pool's slots. */
    public static Plan inPool(Command.Run run, Invocation in, Allocation.Pool pool) throws UsageException {
        Hostfiles files = new Hostfiles(in.directory());
        return explained(
                run, request -> Allocation.inPool(pool, run.options(), run.segments(), request, files, in), in);
    }

    public static Plan of(Command.Doctor doctor, Invocation in) throws UsageException {
        WorkingDirectory directory = WorkingDirectory.of(doctor.options(), in);
        for (Segment segment : doctor.segments()) {
            Optional<Value> own = segment.options().last(Option.DIRECTORY);
            if (own.isPresent() && !WorkingDirectory.of(segment.options(), in).equals(directory)) {
                throw own.get().refusal("--doctor checks one directory at a time");
            }
        }
        return forEveryHost(doctor.options(), doctor.segments(), Optional.of(directory), in);
    }

    public static Plan of(Command.Pool pool, Invocation in) throws UsageException {
        return forEveryHost(pool.options(), pool.segments(), Optional.empty(), in);
    }

    private static Plan explained(Command.Run run, Source hosts, Invocation in) throws UsageException {
        try {
            return forJob(run, hosts, in);
        } catch (UsageException e) {
            throw e.withDefaultsNamed(run.options());
        }
    }

    private static Plan forJob(Command.Run run, Source hosts, Invocation in) throws UsageException {
        // Bad output options should not wait until the daemons have started.
        OutputOptions.of(run.options());
        if (run.hydraOption().isEmpty()) {
            return forJob(run, hosts, Optional.empty(), in);
        }
        Plan hydras;
        try {
            hydras = forJob(run.withHydrasRules(), hosts, Optional.empty(), in);
        } catch (UsageException notEvenForHydra) {
            return forJob(run, hosts, Optional.empty(), in);
        }
        try {
            return forJob(
                    run,
                    hosts,
                    Optional.of(new HydraAlternative(run.hydraOption().get(), hydras.job.orElseThrow())),
                    in);
        } catch (UsageException onlyForHydra) {
            return hydras;
        }
    }

    private static Plan forJob(Command.Run run, Source hosts, Optional<HydraAlternative> hydra, Invocation in)
            throws UsageException {
        Policy policy = Policy.of(run.options(), in.directory());
        Allocation allocation = hosts.allocate(policy.request());
        JobPlanner job = new JobPlanner(run, policy, allocation, in);
        return new Plan(
                allocation, policy, job.nodesToStart(), Optional.of(job), hydra, Optional.empty(), run.options());
    }

    private static Plan forEveryHost(
            Options options, List<Segment> segments, Optional<WorkingDirectory> examined, Invocation in)
            throws UsageException {
        try {
            Policy policy = Policy.of(options, in.directory());
            Allocation allocation =
                    Allocation.of(options, segments, policy.request(), new Hostfiles(in.directory()), in);
            return new Plan(
                    allocation,
                    policy,
                    JobPlanner.offered(allocation),
                    Optional.empty(),
                    Optional.empty(),
                    examined,
                    options);
        } catch (UsageException e) {
            throw e.withDefaultsNamed(options);
        }
    }

    /** All that a pool on these {@link #hosts} has to offer, given the facts of each. */
    public Allocation.Pool asPool(List<NodeFacts> facts) throws UsageException {
        Capacity[] capacities = Capacity.of(allocation, policy, JobPlanner.topologies(allocation, started, facts));
        List<Integer> slots = new ArrayList<>();
        for (int node : started) {
            slots.add(capacities[node].slots());
        }
        boolean thisMachine = allocation.offers().get(0).kind() == Offer.Kind.THIS_MACHINE;
        return new Allocation.Pool(startMethod(), hosts(), slots, thisMachine);
    }

    /** The directory that {@code --doctor} looks for on each host; empty for any other command. */
    public Optional<WorkingDirectory> examined() {
        return examined;
    }

    public StartMethod startMethod() {
        return allocation.startMethod();
    }

    /** The hosts that need a daemon: those that get ranks, where that is known beforehand. At most one is local. */
    public List<Host> hosts() {
        List<Host> hosts = new ArrayList<>();
        for (int node : started) {
            hosts.add(allocation.nodes().get(node).host());
        }
        return Collections.unmodifiableList(hosts);
    }

    /** Whether every daemon runs on the launcher's machine, and needs no network. */
    public boolean staysOnThisMachine() {
        return startMethod() == StartMethod.FORK || hosts().stream().allMatch(Host::own);
    }

    /** For each of the hosts, its component of a heterogeneous Slurm job; empty for any other job. */
    public List<Integer> hetGroups() {
        List<Integer> groups = new ArrayList<>();
        for (int node : started) {
            if (allocation.nodes().get(node).hetGroup().isPresent()) {
                groups.add(allocation.nodes().get(node).hetGroup().getAsInt());
            }
        }
        return Collections.unmodifiableList(groups);
    }

    /** For stderr. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(ignoredSettings);
        warnings.addAll(allocation.warnings());
        if (job.isPresent()) {
            warnings.addAll(job.get().warnings());
        }
        return Collections.unmodifiableList(warnings);
    }

    /** What there is to warn of only once the job is placed, given the facts of each of the {@link #hosts}. */
    public Optional<String> warning(JobSpec spec, List<NodeFacts> facts) throws UsageException {
        return hydra.isEmpty() ? Optional.empty() : hydra.get().warning(spec, started, facts);
    }

    /** What {@code --do-not-launch} prints. No host is asked for its hardware, so this machine's stands in. */
    public Optional<String> listingInsteadOfLaunch(Consumer<String> warn) throws UsageException {
        if (launches || job.isEmpty()) {
            return Optional.empty();
        }
        NodeFacts here = NodeFacts.probe();
        List<NodeFacts> facts = Collections.nCopies(started.size(), here);
        JobSpec spec = jobSpec(facts);
        warning(spec, facts).ifPresent(warn);
        String listing = listing(spec) + (spec.binding().binds() ? Listing.bindings(spec, here.topology()) : "");
        boolean guessed = (job.get().needsFacts() || spec.binding().binds())
                && !hosts().stream().allMatch(host -> host.own() && startMethod() != StartMethod.FORK);
        return Optional.of(listing + (guessed ? "Each host is taken to have the processors of this machine.\n" : ""));
    }

    /** The job, given the facts of each of the {@link #hosts}. */
    public JobSpec jobSpec(List<NodeFacts> facts) throws UsageException {
        return hydra.isEmpty()
                ? job.orElseThrow().jobSpec(started, facts)
                : hydra.get()
                        .jobSpec(
                                job.orElseThrow(),
                                started,
                                hosts().stream().map(Host::name).toList(),
                                facts);
    }

    /** The tables that the user asked for, for stdout. */
    public String listing(JobSpec spec) {
        return (showsAllocation ? Listing.allocation(allocation, started, spec) : "")
                + (showsMap ? Listing.map(spec) : "");
    }

    /** Where a job's hosts come from. */
    private interface Source {
        Allocation allocate(Allocation.Request request) throws UsageException;
    }
}
