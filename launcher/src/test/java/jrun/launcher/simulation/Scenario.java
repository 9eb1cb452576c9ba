package jrun.launcher.simulation;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jrun.launcher.cli.Invocation;

/**
 * A job and the cluster that it runs on.
 *
 * @param remoteHosts named n1, n2 and so on, like their daemons
 * @param onHead whether the launcher's own host runs ranks too, the first ones
 * @param program the steps of each rank
 * @param readerPause the longest that the reader of the output takes over one piece
 */
record Scenario(
        int remoteHosts,
        boolean onHead,
        int ranksPerHost,
        int radix,
        List<String> options,
        IntFunction<List<Step>> program,
        Duration readerPause,
        long inputBytes) {
    static final String HEAD = "head";

    static Scenario of(int remoteHosts, boolean onHead, int ranksPerHost, int radix) {
        return new Scenario(
                remoteHosts, onHead, ranksPerHost, radix, List.of(), rank -> List.of(), Duration.ofMillis(1), 0);
    }

    /** With hosts of one or two slots, whose names are no series. */
    static Scenario irregular(int hosts, int radix) {
        Random random = new Random(hosts);
        List<String> list = IntStream.rangeClosed(1, hosts)
                .mapToObj(host -> "ip-%08x-%06d:%d".formatted(random.nextInt(), host, 1 + random.nextInt(2)))
                .toList();
        return of(0, false, 2, radix).with("-H", String.join(",", list));
    }

    /** Anything from the launcher's host alone to a star or a chain of a dozen. */
    static Scenario any(Random random) {
        int remoteHosts = random.nextInt(13);
        boolean onHead = remoteHosts == 0 || random.nextBoolean();
        return of(remoteHosts, onHead, 2 + random.nextInt(2), random.nextBoolean() ? 64 : 1 + random.nextInt(3));
    }

    /** At least two levels of daemons. */
    static Scenario anyTree(Random random) {
        return of(4 + random.nextInt(8), random.nextBoolean(), 1 + random.nextInt(2), 1 + random.nextInt(3));
    }

    Scenario running(IntFunction<List<Step>> steps) {
        return new Scenario(remoteHosts, onHead, ranksPerHost, radix, options, steps, readerPause, inputBytes);
    }

    Scenario with(String... more) {
        List<String> all = new ArrayList<>(options);
        all.addAll(List.of(more));
        return new Scenario(remoteHosts, onHead, ranksPerHost, radix, all, program, readerPause, inputBytes);
    }

    Scenario withReaderPause(Duration pause) {
        return new Scenario(remoteHosts, onHead, ranksPerHost, radix, options, program, pause, inputBytes);
    }

    Scenario withInput(long bytes) {
        return new Scenario(remoteHosts, onHead, ranksPerHost, radix, options, program, readerPause, bytes);
    }

    List<String> hosts() {
        List<String> hosts = new ArrayList<>(onHead ? List.of(HEAD) : List.of());
        IntStream.rangeClosed(1, remoteHosts).forEach(number -> hosts.add("n" + number));
        return hosts;
    }

    int size() {
        return (remoteHosts + (onHead ? 1 : 0)) * ranksPerHost;
    }

    String hostOf(int rank) {
        return hosts().get(rank / ranksPerHost);
    }

    Invocation invocation() {
        String slots = hosts().stream().map(host -> host + ":" + ranksPerHost).collect(joining(","));
        List<String> words = new ArrayList<>(slots.isEmpty() ? List.of() : List.of("-H", slots, "-np", "" + size()));
        words.addAll(List.of("--radix", "" + radix));
        words.addAll(options);
        return invocationOf(words, 0);
    }

    /** Of the job with this index in its {@link World}. */
    static Invocation invocationOf(List<String> options, int job) {
        List<String> words = new ArrayList<>(options);
        words.addAll(List.of("/bin/true", "" + job));
        return new Invocation(words, Map.of(), "/", HEAD, "/usr/bin/java", Optional.empty(), false);
    }

    @Override
    public String toString() {
        return remoteHosts + " hosts" + (onHead ? " and the head" : "") + " with " + ranksPerHost
                + " ranks each, radix " + radix + ", options " + options;
    }
}
