package jrun.protocol.spec;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jrun.os.hardware.Ranges;

/**
 * A job that has been placed. Each daemon gets the {@link SharedSpec} and its own {@link HostSpec}.
 *
 * @param hosts the names of the hosts that have a daemon; a few may have no rank
 * @param programSizes how many ranks each program has
 * @param environment the launcher's
 * @param stamps by the source of each shipment, its {@link jrun.os.Stamp} on the launcher's host
 * @param finalizeOptional whether a rank that has begun MPI may exit without finalizing
 */
public record JobSpec(
        List<String> hosts,
        RankMap ranks,
        List<Program> programs,
        List<Integer> programSizes,
        Slots slots,
        Binding binding,
        Map<String, String> environment,
        Streams streams,
        List<Shipment> shipments,
        Map<String, String> stamps,
        boolean finalizeOptional,
        Optional<Debug> debug) {

    /**
     * In the environment of a job in a pool: the names, between equals signs, that the pool had and the job has not.
     * Daemons may have inherited them from the pool.
     */
    public static final String UNSET_VARIABLE = "JRUN_UNSET";

    /** In a daemon's environment: the user's command has started it, so its ranks need none of the launcher's. */
    public static final String OWN_ENVIRONMENT_VARIABLE = "JRUN_JOINED";

    /** Where jrun's own Java is pinned, {@code bin/jrun} names the user's here. */
    public static final String RANK_JAVA_VARIABLE = "JRUN_RANK_JAVA";

    /**
     * How many ranks the hosts are meant for.
     *
     * @param total in the whole allocation, or what the user gave as the universe size; 0 for no limit
     * @param perHost for each of the job's hosts
     * @param oversubscribed the hosts that have more ranks than slots or processors
     */
    public record Slots(int total, List<Integer> perHost, List<Integer> oversubscribed) {}

    /**
     * What the ranks' standard streams are like.
     *
     * @param stdinReaders how many ranks, from {@code firstStdinReader} on, get the launcher's stdin
     * @param lineBuffered whether ranks should write each line at once, as they would to a terminal
     * @param interactive whether someone is watching, so that a progress bar must not wait for its line to end
     */
    public record Streams(int firstStdinReader, int stdinReaders, boolean lineBuffered, boolean interactive) {
        public boolean readsStdin(int rank) {
            return rank >= firstStdinReader && rank - firstStdinReader < stdinReaders;
        }
    }

    /**
     * The ranks that wait for a debugger.
     *
     * @param ranks as {@link Ranges}
     * @param logins for each of the job's hosts, the words that take ssh there
     */
    public record Debug(String ranks, List<String> logins) {}

    public SharedSpec shared() {
        return new SharedSpec(
                ranks.size(),
                slots.total,
                hosts.get(ranks.hostOf(0)),
                programs,
                programSizes,
                environment,
                streams,
                shipments,
                stamps,
                finalizeOptional,
                debug.map(Debug::ranks));
    }

    /**
     * For the hosts that have ranks, in the order of their first ones.
     *
     * @param otherJobs by the name of each host that the job has to share
     */
    public List<HostSpec> byHost(Map<String, OtherJobs> otherJobs) {
        Set<Integer> crowded = new HashSet<>(slots.oversubscribed);
        List<HostSpec> all = new ArrayList<>();
        ranks.byHost()
                .forEach((host, own) -> all.add(new HostSpec(
                        all.size(),
                        hosts.get(host),
                        own,
                        crowded.contains(host),
                        binding.forRanks(own),
                        otherJobs.getOrDefault(hosts.get(host), OtherJobs.NONE),
                        debug.map(known -> known.logins.get(host)))));
        return all;
    }

    public JobSpec with(Slots other) {
        return new JobSpec(
                hosts,
                ranks,
                programs,
                programSizes,
                other,
                binding,
                environment,
                streams,
                shipments,
                stamps,
                finalizeOptional,
                debug);
    }

    /** Whether the ranks of this host should yield rather than spin. */
    public boolean oversubscribed(int host) {
        return slots.oversubscribed.contains(host);
    }
}
