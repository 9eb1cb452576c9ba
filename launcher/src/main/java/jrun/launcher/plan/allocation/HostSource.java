package jrun.launcher.plan.allocation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Segment;
import jrun.launcher.cli.UsageException;

/** Where one command's hosts come from. It reads each hostfile once, since that may be a pipe. */
public final class HostSource {
    private final Optional<Allocation.Pool> pool;
    private final List<String> joined;
    private final Invocation in;
    private final Map<String, List<Entry>> hostfiles = new HashMap<>();

    private HostSource(Optional<Allocation.Pool> pool, List<String> joined, Invocation in) {
        this.pool = pool;
        this.joined = joined;
        this.in = in;
    }

    /** The hosts of a rendezvous, or if none have {@code joined}, those of the scheduler and the options. */
    public static HostSource of(List<String> joined, Invocation in) {
        return new HostSource(Optional.empty(), joined, in);
    }

    public static HostSource inPool(Allocation.Pool pool, Invocation in) {
        return new HostSource(Optional.of(pool), List.of(), in);
    }

    public Allocation allocate(Options options, List<Segment> segments, Allocation.Request request)
            throws UsageException {
        Site site = pool.isPresent()
                ? Site.inPool(pool.get(), options, in)
                : joined.isEmpty() ? Site.of(options, in) : Site.atRendezvous(joined, in);
        return new Allocator(options, request, this, in, site).allocate(segments);
    }

    List<Entry> entries(String hostfile) throws UsageException {
        List<Entry> entries = hostfiles.get(hostfile);
        if (entries == null) {
            entries = Hostfile.read(hostfile, in.directory());
            hostfiles.put(hostfile, entries);
        }
        return entries;
    }
}
