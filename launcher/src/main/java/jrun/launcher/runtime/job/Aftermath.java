package jrun.launcher.runtime.job;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What another attempt at a job has to know of the last, beyond its causes.
 *
 * @param unconfirmed the daemons that were lost or given up on before their last report
 * @param uncleanHosts those whose daemons could not make sure that nothing of the job is left
 * @param couldNotStart whether a daemon was unable to start its ranks
 */
public record Aftermath(Set<Integer> unconfirmed, List<String> uncleanHosts, boolean couldNotStart) {
    public static final Aftermath NONE = new Aftermath(Set.of(), List.of(), false);

    public Aftermath and(Aftermath other) {
        Set<Integer> daemons = new HashSet<>(unconfirmed);
        daemons.addAll(other.unconfirmed);
        Set<String> hosts = new LinkedHashSet<>(uncleanHosts);
        hosts.addAll(other.uncleanHosts);
        return new Aftermath(Set.copyOf(daemons), List.copyOf(hosts), couldNotStart || other.couldNotStart);
    }
}
