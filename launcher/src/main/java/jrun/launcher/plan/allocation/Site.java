package jrun.launcher.plan.allocation;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.PoolOptions;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;
import jrun.net.Addresses;
import jrun.os.SchedulerVariables;
import jrun.os.exec.ProgramSearch;
import jrun.start.Host;
import jrun.start.LoginCommand;
import jrun.start.StartMethod;

/**
 * Where the launcher finds itself: on which host, and in whose allocation.
 *
 * @param ownNames what the launcher's host is called, besides {@code localhost}
 * @param servesItself whether the launcher may run its own host's ranks in-process
 */
record Site(
        Optional<Grant> grant,
        StartMethod startMethod,
        List<String> ownNames,
        boolean servesItself,
        List<String> warnings) {

    static Site of(Options options, Invocation in) throws UsageException {
        Optional<Value> launcher = options.last(Option.LAUNCHER);
        Optional<StartMethod> chosen = launcher.isEmpty() ? Optional.empty() : Optional.of(method(launcher.get()));
        boolean hostsNamed = options.has(Option.HOST) || options.has(Option.HOSTFILE);
        boolean ownWay = hostsNamed
                && chosen.filter(way -> way == StartMethod.SSH || way == StartMethod.FORK)
                        .isPresent();
        Optional<Scheduler> scheduler =
                ownWay ? Optional.empty() : Scheduler.detect(in.environment(), options.last(Option.SCHEDULER));
        boolean inSlurm = scheduler.orElse(null) == Scheduler.SLURM;
        boolean hasQrsh = scheduler.orElse(null) == Scheduler.GRID_ENGINE
                && LoginCommand.qrsh(in.environment()).isPresent();
        boolean wantsLogins = options.has(Option.LAUNCH_AGENT) || options.isOn(Option.OOB_TUNNEL);
        StartMethod method = chosen.orElse(
                inSlurm ? StartMethod.SLURM : hasQrsh && !wantsLogins ? StartMethod.GRID_ENGINE : StartMethod.SSH);
        if (method == StartMethod.GRID_ENGINE && !hasQrsh) {
            throw launcher.orElseThrow()
                    .refusal("there is no parallel job of Grid Engine's (PE_HOSTFILE), or no qrsh; run jrun"
                            + " under qsub -pe");
        }
        if (method == StartMethod.SLURM && !inSlurm) {
            throw launcher.orElseThrow()
                    .refusal("there is no Slurm allocation (SLURM_JOB_ID); run jrun under salloc or sbatch");
        }
        if (method != StartMethod.SSH && options.isOn(Option.OOB_TUNNEL)) {
            throw new UsageException(
                    options.last(Option.OOB_TUNNEL).orElseThrow().origin()
                            + " is for ssh launches only; add --launcher ssh, or --oob-tunnel=false");
        }

        String nodeName = inSlurm ? in.environment().getOrDefault("SLURMD_NODENAME", "") : "";
        List<String> ownNames =
                nodeName.isEmpty() ? List.of(in.hostName(), firstLabel(in.hostName())) : List.of(nodeName);
        // Slurm signals only the processes of steps, and gives only those a share of some networks.
        boolean joinsStep = method == StartMethod.SLURM && options.isOn(Option.LAUNCHER_IN_STEP, true);
        List<String> warnings = new ArrayList<>(unusedAgent(options, method));
        startedSeveralTimes(in.environment()).ifPresent(warnings::add);
        if (joinsStep && !nodeName.isEmpty() && lacksSrun(in)) {
            joinsStep = false;
            warnings.add(
                    "there is no srun in PATH, so this host's ranks run outside any step, and miss the signals that"
                            + " Slurm sends to steps; --launcher-in-step=false says that this is as it should be");
        }
        // Ranks started from within another step would be confined to that step's CPUs and memory.
        joinsStep |= method == StartMethod.SLURM && new Slurm(in.environment()).inStep();
        return new Site(
                scheduler.isEmpty()
                        ? Optional.empty()
                        : Optional.of(scheduler.get().grant(in)),
                method,
                ownNames,
                method != StartMethod.FORK && !joinsStep,
                List.copyOf(warnings));
    }

    /** Hosts that have each started jrun, and have met. Whatever scheduler has started them has no more to say. */
    static Site atRendezvous(List<String> hosts, Invocation in) throws UsageException {
        String source = "the rendezvous";
        List<Entry> entries = new ArrayList<>();
        for (String host : hosts) {
            entries.add(Entry.of(host, Entry.Slots.CORES, source));
        }
        Grant grant = new Grant(Offer.Kind.RENDEZVOUS, source, entries, List.of());
        return new Site(Optional.of(grant), StartMethod.RENDEZVOUS, List.of(in.hostName()), true, List.of());
    }

    /** Only the step's first task says so. */
    private static Optional<String> startedSeveralTimes(Map<String, String> environment) {
        int tasks = Text.number(environment.getOrDefault("SLURM_STEP_NUM_TASKS", "1"));
        boolean first = environment.getOrDefault("SLURM_PROCID", "").equals("0");
        return tasks > 1 && first && SchedulerVariables.batchNode(environment).isEmpty()
                ? Optional.of("srun has started jrun " + tasks + " times, and each runs a whole job of its own; for one"
                        + " job, leave srun out, or add --rendezvous")
                : Optional.empty();
    }

    /** As in a container that a batch script has started. */
    private static boolean lacksSrun(Invocation in) {
        return in.environment().containsKey("PATH")
                && new ProgramSearch(in.directory(), in.environment())
                        .inPath("srun")
                        .isEmpty();
    }

    /** A pool is a scheduler of its own, whichever other it runs under. */
    static Site inPool(Allocation.Pool pool, Options options, Invocation in) {
        List<Entry> entries = new ArrayList<>();
        List<String> ownNames = new ArrayList<>(List.of(in.hostName(), firstLabel(in.hostName())));
        for (int i = 0; i < pool.hosts().size(); i++) {
            Host host = pool.hosts().get(i);
            Entry.Slots slots = new Entry.Slots(Entry.Form.COUNTED, pool.slots().get(i));
            Entry.Login login = new Entry.Login(host.user(), host.port());
            entries.add(new Entry(host.name(), login, slots, OptionalInt.empty(), pool.source()));
            if (host.own()) {
                ownNames.add(host.name());
            }
        }
        Grant grant = new Grant(
                pool.thisMachine() ? Offer.Kind.THIS_MACHINE : Offer.Kind.POOL, pool.source(), entries, List.of());
        return new Site(Optional.of(grant), pool.startMethod(), ownNames, true, PoolOptions.warnings(options));
    }

    /** An agent from the defaults is meant for wherever ssh would be used, so only a typed one is worth a word. */
    private static List<String> unusedAgent(Options options, StartMethod method) {
        Optional<Value> agent = options.last(Option.LAUNCH_AGENT);
        if (method == StartMethod.SSH
                || method == StartMethod.GRID_ENGINE
                || agent.isEmpty()
                || !agent.get().origin().startsWith("-")) {
            return List.of();
        }
        return List.of(agent.get().origin() + " is not used, since daemons start "
                + (method == StartMethod.SLURM ? "through srun" : "on this machine")
                + "; to use it, add --launcher ssh");
    }

    private static StartMethod method(Value launcher) throws UsageException {
        return switch (launcher.keyword()) {
            case "ssh", "rsh" -> StartMethod.SSH;
            case "slurm" -> StartMethod.SLURM;
            case "fork" -> StartMethod.FORK;
            case "sge" -> StartMethod.GRID_ENGINE;
            case "pbs", "tm", "lsf", "ll", "manual" ->
                throw launcher.refusal("not supported; use ssh, --launch-agent or --rendezvous");
            default -> throw launcher.refusal(Text.suggestion(launcher.text(), List.of("ssh", "slurm", "sge", "fork")));
        };
    }

    /** By the name alone: DNS may hang, or lie. */
    boolean isOwnHost(String name) {
        return ownNames.stream().anyMatch(name::equalsIgnoreCase)
                || Addresses.parseLiteral(name)
                        .map(InetAddress::isLoopbackAddress)
                        .orElse(name.equalsIgnoreCase("localhost"));
    }

    static String firstLabel(String name) {
        return Addresses.parseLiteral(name).isPresent() ? name : name.split("\\.", 2)[0];
    }
}
