package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jrun.launcher.cli.UsageException;
import jrun.start.Host;
import jrun.start.StartMethod;

/** The distinct hosts that a job's entries name, in the order of first mention. */
final class HostTable {
    private static final String OWN_HOST = "";
    private static final int AMBIGUOUS = -1;

    private final Site site;
    private final List<Entry> firstMentions = new ArrayList<>();
    private final Map<String, Integer> byKey = new HashMap<>();
    private final Map<String, Integer> byFirstLabel = new HashMap<>();

    HostTable(Site site) {
        this.site = site;
    }

    int size() {
        return firstMentions.size();
    }

    /** The index of the entry's host, which is added if it is new. */
    int add(Entry entry) throws UsageException {
        Integer known = byKey.get(key(entry));
        if (known == null) {
            known = byKey.get(lower(entry.name()));
        }
        if (known != null) {
            return mention(known, entry);
        }
        try {
            HostList.requireFew(size() + 1L);
        } catch (IllegalArgumentException e) {
            throw entry.refusal(String.valueOf(e.getMessage()));
        }
        byKey.put(key(entry), size());
        byKey.put(lower(entry.name()), size());
        String label = lower(Site.firstLabel(entry.name()));
        byFirstLabel.put(label, byFirstLabel.containsKey(label) ? AMBIGUOUS : size());
        firstMentions.add(entry);
        return size() - 1;
    }

    /**
     * The index of a host that is here already. Schedulers and {@code hostname} often disagree about the domain, so a
     * name without one matches the only host that adds one to it, and the other way round.
     */
    OptionalInt find(Entry entry) throws UsageException {
        String name = lower(entry.name());
        Integer known = byKey.getOrDefault(name, byKey.get(key(entry)));
        if (known == null) {
            known = name.contains(".") ? byKey.get(Site.firstLabel(name)) : byFirstLabel.get(name);
        }
        return known == null || known == AMBIGUOUS ? OptionalInt.empty() : OptionalInt.of(mention(known, entry));
    }

    Host host(int index) {
        Entry entry = firstMentions.get(index);
        return new Host(
                entry.name(),
                entry.login().user(),
                entry.login().port(),
                isPlainlyOwn(entry),
                site.servesItself() && isPlainlyOwn(entry));
    }

    boolean isOwnHost(int index) {
        return site.isOwnHost(firstMentions.get(index).name());
    }

    /** A later mention may add a user or a port, but not change one. */
    private int mention(int index, Entry later) throws UsageException {
        Entry first = firstMentions.get(index);
        Optional<String> user = first.login().user().isPresent()
                ? first.login().user()
                : later.login().user();
        OptionalInt port = first.login().port().isPresent()
                ? first.login().port()
                : later.login().port();
        if ((later.login().user().isPresent() && !later.login().user().equals(user))
                || (later.login().port().isPresent() && !later.login().port().equals(port))) {
            throw later.refusal(later.name() + " has another user or port at " + first.at()
                    + "; to use it as two hosts, give each an alias in ~/.ssh/config");
        }
        firstMentions.set(index, first.with(new Entry.Login(user, port)));
        return index;
    }

    /** All names of the launcher's host are one host, except under fork, where each name gets its daemon. */
    private String key(Entry entry) {
        return site.startMethod() != StartMethod.FORK && isPlainlyOwn(entry) ? OWN_HOST : lower(entry.name());
    }

    private boolean isPlainlyOwn(Entry entry) {
        return entry.login().user().isEmpty() && entry.login().port().isEmpty() && site.isOwnHost(entry.name());
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
