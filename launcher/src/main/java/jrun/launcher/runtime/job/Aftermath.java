package jrun.launcher.runtime.job;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        return new Aftermath(
                Stream.concat(unconfirmed.stream(), other.unconfirmed.stream()).collect(Collectors.toUnmodifiableSet()),
                Stream.concat(uncleanHosts.stream(), other.uncleanHosts.stream())
                        .distinct()
                        .toList(),
                couldNotStart || other.couldNotStart);
    }
}
