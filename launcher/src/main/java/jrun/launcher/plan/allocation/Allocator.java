package jrun.launcher.plan.allocation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Segment;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.plan.allocation.Entry.Form;
import jrun.launcher.plan.allocation.Offer.Kind;
import jrun.launcher.plan.allocation.Offer.Share;
import jrun.launcher.text.Text;

/** Puts one allocation together from the scheduler's grant and the hosts that each program names. */
final class Allocator {
    private final Options options;
    private final Allocation.Request request;
    private final Invocation in;
    private final Site site;
    private final HostTable table;
    private final HostSource files;
    private final Map<Integer, Integer> maxSlots = new HashMap<>();
    private final Map<Integer, Integer> hetGroups = new HashMap<>();

    Allocator(Options options, Allocation.Request request, HostSource files, Invocation in, Site site) {
        this.files = files;
        this.options = options;
        this.request = request;
        this.in = in;
        this.site = site;
        this.table = new HostTable(site);
    }

    Allocation allocate(List<Segment> segments) throws UsageException {
        Optional<Offer> granted = granted();
        Optional<String> sequenceFile = request.sequenceFile();
        Optional<Offer> sequence =
                sequenceFile.isEmpty() ? Optional.empty() : Optional.of(fileOffer(sequenceFile.get()));
        List<Optional<Offer>> own = new ArrayList<>();
        List<Offer> named = new ArrayList<>();
        for (Segment segment : segments) {
            Optional<Offer> offer = sequence.isPresent() ? sequence : named(segment.options());
            own.add(offer);
            offer.ifPresent(named::add);
        }
        Offer whole = granted.isPresent() ? granted.get() : named.isEmpty() ? fallback() : union(named);
        Offer common = request.hydra() && !named.isEmpty() ? union(named) : whole;
        List<Offer> offers = own.stream().map(offer -> offer.orElse(common)).toList();
        List<Integer> rankfileHosts = rankfileHosts(whole);
        return new Allocation(site.startMethod(), nodes(whole), offers, rankfileHosts, site.warnings());
    }

    private Optional<Offer> granted() throws UsageException {
        if (site.grant().isEmpty()) {
            return Optional.empty();
        }
        Grant grant = site.grant().get();
        for (int i = 0; i < grant.entries().size(); i++) {
            int host = table.add(grant.entries().get(i));
            if (!grant.hetGroups().isEmpty()) {
                hetGroups.putIfAbsent(host, grant.hetGroups().get(i));
            }
        }
        return Optional.of(offer(grant.source(), grant.kind(), grant.entries()));
    }

    /** A list replaces a file, but keeps what the file says about logging in. */
    private Optional<Offer> named(Options own) throws UsageException {
        List<Entry> listed = new ArrayList<>();
        for (Value list : own.all(Option.HOST)) {
            listed.addAll(Entry.list(list));
        }
        List<Entry> filed = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Value file : own.all(Option.HOSTFILE)) {
            filed.addAll(files.entries(file.text()));
            names.add(Text.quote(file.text()));
        }
        if (listed.isEmpty()) {
            String source = "hostfile " + String.join(" and ", names);
            return filed.isEmpty() ? Optional.empty() : Optional.of(offer(source, Kind.FILE, filed));
        }
        Map<String, Entry.Login> logins = new HashMap<>();
        for (Entry entry : options.has(Option.HOSTFILE)
                ? files.entries(options.all(Option.HOSTFILE).get(0).text())
                : filed) {
            logins.putIfAbsent(entry.name(), entry.login());
        }
        for (int i = 0; i < listed.size(); i++) {
            Entry entry = listed.get(i);
            if (entry.login().user().isEmpty()) {
                listed.set(i, entry.with(logins.getOrDefault(entry.name(), entry.login())));
            }
        }
        return Optional.of(offer(listed.get(0).at(), Kind.LIST, listed));
    }

    private Offer fallback() throws UsageException {
        Optional<Value> file = options.last(Option.DEFAULT_HOSTFILE);
        if (file.isPresent() && !file.get().keyword().equals("none")) {
            return fileOffer(file.get().text());
        }
        Optional<Rankfile> rankfile = request.rankfile();
        List<Entry> lines = rankfile.isPresent() ? rankfile.get().entries() : List.of();
        if (!lines.isEmpty()) {
            return offer("rankfile " + Text.quote(rankfile.orElseThrow().name()), Kind.FILE, lines);
        }
        Entry here = new Entry(in.hostName(), Entry.Login.DEFAULT, Entry.Slots.CORES, OptionalInt.empty(), "");
        return offer("this machine", Kind.THIS_MACHINE, List.of(here));
    }

    private Offer fileOffer(String name) throws UsageException {
        return offer("hostfile " + Text.quote(name), Kind.FILE, files.entries(name));
    }

    private Offer offer(String source, Kind kind, List<Entry> entries) throws UsageException {
        Map<Integer, List<Entry>> byHost = new LinkedHashMap<>();
        List<Share> mentions = new ArrayList<>();
        for (Entry entry : kind == Kind.FILE ? withDefaultSlots(entries) : entries) {
            int host = site.grant().isPresent()
                    ? existing(entry, site.grant().get().source())
                    : table.add(entry);
            if (entry.maxSlots().isPresent()) {
                maxSlots.put(host, entry.maxSlots().getAsInt());
            }
            if (request.noLocal() && table.isOwnHost(host)) {
                continue;
            }
            byHost.computeIfAbsent(host, first -> new ArrayList<>()).add(entry);
            boolean cores = entry.slots().form() == Form.CORES;
            mentions.add(new Share(
                    host,
                    cores ? OptionalInt.empty() : OptionalInt.of(entry.slots().count())));
        }
        if (mentions.isEmpty()) {
            throw new UsageException("--nolocal leaves no host: "
                    + (kind == Kind.THIS_MACHINE
                            ? "name some with --host or --hostfile"
                            : source + " has only the one that jrun runs on"));
        }
        List<Share> shares = new ArrayList<>();
        for (Map.Entry<Integer, List<Entry>> host : byHost.entrySet()) {
            shares.add(new Share(host.getKey(), slots(host.getValue(), kind)));
        }
        return new Offer(source, kind, List.copyOf(shares), List.copyOf(mentions));
    }

    /** A host that a file repeats has a slot for each line. */
    private List<Entry> withDefaultSlots(List<Entry> entries) throws UsageException {
        int slots = options.number(Option.DEFAULT_SLOTS, 1, 0);
        if (slots == 0) {
            return entries;
        }
        Map<String, Long> lines = entries.stream().collect(Collectors.groupingBy(Entry::name, Collectors.counting()));
        return entries.stream()
                .map(entry -> entry.slots().form() == Form.BARE && lines.getOrDefault(entry.name(), 1L) == 1
                        ? new Entry(
                                entry.name(),
                                entry.login(),
                                new Entry.Slots(Form.COUNTED, slots),
                                entry.maxSlots(),
                                entry.at())
                        : entry)
                .toList();
    }

    private int existing(Entry entry, String source) throws UsageException {
        OptionalInt host = table.find(entry);
        if (host.isEmpty()) {
            throw entry.refusal(entry.name() + " is not among the hosts of " + source
                    + (site.grant()
                                    .filter(grant -> grant.kind() == Kind.SCHEDULER)
                                    .isPresent()
                            ? "; to go outside it, add --launcher ssh"
                            : ""));
        }
        return host.getAsInt();
    }

    /** The slots of a host with these mentions in one source; empty for all that it has. */
    private OptionalInt slots(List<Entry> mentions, Kind kind) throws UsageException {
        boolean lone = mentions.size() == 1 && mentions.get(0).slots().form() == Form.BARE;
        boolean all = lone && kind == Kind.FILE && !request.hydra();
        long sum = 0;
        Entry declared = null;
        for (Entry entry : mentions) {
            if (entry.slots().form() == Form.DECLARED && !request.hydra()) {
                if (declared != null) {
                    throw entry.refusal("the slots of " + entry.name() + " are already given, at " + declared.at());
                }
                declared = entry;
            }
            all |= entry.slots().form() == Form.CORES;
            sum += entry.slots().count();
        }
        return all ? OptionalInt.empty() : bounded(sum);
    }

    /** Lists add up. A file says what a host has, so naming it before each program adds nothing. */
    private static Offer union(List<Offer> offers) {
        if (offers.size() == 1) {
            return offers.get(0);
        }
        Map<Integer, long[]> listedAndFiled = new LinkedHashMap<>();
        List<Share> mentions = new ArrayList<>();
        for (Offer offer : offers) {
            mentions.addAll(offer.mentions());
            for (Share share : offer.shares()) {
                long[] slots = listedAndFiled.computeIfAbsent(share.host(), host -> new long[2]);
                long count = share.slots().isPresent() ? share.slots().getAsInt() : Long.MAX_VALUE;
                if (offer.kind() == Kind.LIST && share.slots().isPresent()) {
                    slots[0] += count;
                } else {
                    slots[1] = Math.max(slots[1], count);
                }
            }
        }
        List<Share> shares = new ArrayList<>();
        listedAndFiled.forEach((host, slots) -> shares.add(new Share(
                host, slots[1] == Long.MAX_VALUE ? OptionalInt.empty() : bounded(Math.max(slots[0], slots[1])))));
        return new Offer("the programs' list of hosts", Kind.LIST, List.copyOf(shares), List.copyOf(mentions));
    }

    private static OptionalInt bounded(long slots) {
        return OptionalInt.of((int) Math.min(slots, Integer.MAX_VALUE));
    }

    private List<Integer> rankfileHosts(Offer whole) throws UsageException {
        List<Integer> hosts = new ArrayList<>();
        for (Rankfile.RankLine rankLine :
                request.rankfile().map(Rankfile::lines).orElse(List.of())) {
            if (rankLine.isRelative() && (rankLine.relativeIndex() < 0 || rankLine.relativeIndex() >= table.size())) {
                throw new UsageException(rankLine.at() + ": there is no host " + Text.quote(rankLine.host()) + ": "
                        + whole.source() + " has +n0 to +n" + (table.size() - 1));
            }
            int host = rankLine.isRelative() ? rankLine.relativeIndex() : existing(rankLine.entry(), whole.source());
            if (request.noLocal() && table.isOwnHost(host)) {
                throw new UsageException(rankLine.at() + ": --nolocal rules out " + rankLine.host());
            }
            hosts.add(host);
        }
        return List.copyOf(hosts);
    }

    private List<Allocation.Node> nodes(Offer whole) {
        Map<Integer, OptionalInt> slots = new HashMap<>();
        whole.shares().forEach(share -> slots.put(share.host(), share.slots()));
        List<Allocation.Node> nodes = new ArrayList<>();
        for (int host = 0; host < table.size(); host++) {
            Integer group = hetGroups.get(host);
            nodes.add(new Allocation.Node(
                    table.host(host),
                    slots.getOrDefault(host, OptionalInt.of(0)),
                    maxSlots.getOrDefault(host, Integer.MAX_VALUE),
                    group == null ? OptionalInt.empty() : OptionalInt.of(group)));
        }
        return List.copyOf(nodes);
    }
}
