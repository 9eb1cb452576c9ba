package jrun.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import jrun.net.Attempt.Outcome;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RaceTest {
    private static final long MS = 1_000_000;
    private static final Race.Settings SETTINGS =
            new Race.Settings(Duration.ofSeconds(5), Duration.ofSeconds(30), target -> "routed");

    /** What lies behind an address. */
    enum Host {
        GOOD(null),
        BUSY_FOR_12_SECONDS(null),
        SHEDS_THE_FIRST_PROOF(null),
        DROPS(Outcome.TIMED_OUT),
        DROPS_FOR_12_SECONDS(Outcome.TIMED_OUT),
        REFUSES(Outcome.REFUSED),
        MUTE(Outcome.SILENT),
        HANGS_UP(Outcome.CLOSED),
        STRANGER(Outcome.WRONG_PEER);

        final Outcome failure;

        Host(Outcome failure) {
            this.failure = failure;
        }
    }

    @Property
    void aDialWinsIfAnyAddressCanAndOtherwiseExplainsEach(@ForAll @Size(max = 6) List<Host> hosts, @ForAll long seed) {
        Trial trial = new Trial(hosts, Race.Retry.IF_BUSY, seed);
        assertThat(trial.millis()).isLessThanOrEqualTo(30_000);
        if (hosts.stream().anyMatch(host -> host.failure == null)) {
            int winner = ((Race.Won) trial.last).index();
            assertThat(hosts.get(winner).failure).isNull();
            assertThat(trial.open).containsExactly(winner);
        } else {
            assertThat(trial.attempts())
                    .map(Attempt::outcome)
                    .isEqualTo(hosts.stream().map(host -> host.failure).toList());
            assertThat(trial.open).isEmpty();
        }
    }

    @Test
    void theLastOfFortyAddressesStartsWithin400Milliseconds() {
        List<Host> hosts = new ArrayList<>(Collections.nCopies(39, Host.DROPS));
        hosts.add(Host.GOOD);
        assertThat(new Trial(hosts, Race.Retry.IF_BUSY, 0).millis()).isBetween(300L, 400L);
    }

    @Test
    void aFailureStartsTheNextAtOnceAndAQuickWinStartsNoMore() {
        Trial trial = new Trial(List.of(Host.REFUSES, Host.GOOD, Host.GOOD), Race.Retry.IF_BUSY, 0);
        assertThat(trial.millis()).isEqualTo(4);
        assertThat(trial.opens).isEqualTo(2);
    }

    @Test
    void finalFailuresAreNotTriedAgain() {
        Trial trial = new Trial(List.of(Host.DROPS, Host.REFUSES, Host.STRANGER), Race.Retry.IF_BUSY, 0);
        assertThat(trial.opens).isEqualTo(3);
        assertThat(trial.attempts())
                .map(Attempt::describe)
                .containsExactly(
                        "10.0.0.0:5000 from routed: timed out after 5000 ms",
                        "10.0.0.1:5000 from routed: refused after 1 ms",
                        "10.0.0.2:5000 from bound: wrong peer after 2 ms");
    }

    @Test
    void aProbeTriesEachAddressOnce() {
        Trial trial = new Trial(List.of(Host.GOOD, Host.MUTE, Host.GOOD), Race.Retry.NEVER, 0);
        assertThat(trial.opens).isEqualTo(3);
        assertThat(trial.proofs).isEqualTo(2);
        assertThat(trial.attempts())
                .map(attempt -> attempt.outcome() + " " + attempt.elapsed().toMillis())
                .containsExactly("CONNECTED 1", "SILENT 5000", "CONNECTED 1");
    }

    @Test
    void aCallBackOutlastsAnOutageAndARedialFindsItsEndSooner() {
        List<Host> hosts = List.of(Host.REFUSES, Host.DROPS_FOR_12_SECONDS);

        assertThat(new Trial(hosts, Race.Retry.IF_UNREACHED, 0).millis()).isBetween(15_000L, 15_100L);
        assertThat(new Trial(hosts, Race.Retry.ALWAYS, 0).millis()).isBetween(12_000L, 12_100L);
    }

    @Test
    void aCallBackGivesUpAtItsDeadline() {
        Trial trial = new Trial(List.of(Host.DROPS), Race.Retry.IF_UNREACHED, 0);

        assertThat(trial.millis()).isEqualTo(30_000);
        assertThat(trial.attempts()).map(Attempt::outcome).containsExactly(Outcome.TIMED_OUT);
    }

    /** Runs a race to its end on a virtual clock, which wraps round on the way; each exchange takes 1 ms. */
    private static final class Trial {
        private static final long ORIGIN = Long.MAX_VALUE - 2 * MS;

        private record Event(long time, int index, Runnable report) {}

        final Set<Integer> open = new HashSet<>();
        Race.Action last;
        int opens;
        int proofs;

        private final PriorityQueue<Event> events = new PriorityQueue<>(Comparator.comparingLong(Event::time));
        private final List<Host> hosts;
        private final Race race;
        private long time;
        private boolean proofInFlight;

        Trial(List<Host> hosts, Race.Retry retry, long seed) {
            this.hosts = hosts;
            List<InetSocketAddress> targets = IntStream.range(0, hosts.size())
                    .mapToObj(i -> Fixtures.at("10.0.0." + i))
                    .toList();
            race = retry == Race.Retry.NEVER
                    ? Race.probe(targets, SETTINGS, ORIGIN)
                    : Race.dial(targets, SETTINGS, retry, seed, ORIGIN);
            race.onTime(ORIGIN);
            for (int steps = 0; act(); steps++) {
                assertThat(steps).isLessThan(10_000);
                long wake = time + race.nanosToWait(ORIGIN + time);
                if (events.isEmpty() || events.peek().time() > wake) {
                    time = wake;
                    race.onTime(ORIGIN + time);
                } else {
                    time = events.peek().time();
                    events.remove().report().run();
                }
            }
        }

        long millis() {
            return time / MS;
        }

        List<Attempt> attempts() {
            return ((Race.Ended) last).attempts();
        }

        private boolean act() {
            for (Race.Action action = race.poll(); action != null; action = race.poll()) {
                last = action;
                if (action instanceof Race.Open start) {
                    assertThat(open.add(start.index())).isTrue();
                    opens++;
                    connect(start.index());
                } else if (action instanceof Race.Close close) {
                    assertThat(open.remove(close.index())).isTrue();
                    events.removeIf(event -> event.index() == close.index());
                } else if (action instanceof Race.Prove prove) {
                    prove(prove.index());
                }
            }
            return !race.isOver();
        }

        private void connect(int index) {
            Host host = hosts.get(index);
            if (host == Host.DROPS_FOR_12_SECONDS) {
                host = millis() < 12_000 ? Host.DROPS : Host.GOOD;
            }
            connect(index, host);
        }

        private void connect(int index, Host host) {
            if (host == Host.REFUSES) {
                after(1, index, () -> race.onFailed(index, host.failure, "", ORIGIN + time));
            } else if (host != Host.DROPS) {
                after(1, index, () -> race.onConnected(index, "bound", MS));
            }
            if (host == Host.HANGS_UP || host == Host.STRANGER) {
                after(2, index, () -> race.onFailed(index, host.failure, "", ORIGIN + time));
            } else if (host.failure == null && (host != Host.BUSY_FOR_12_SECONDS || millis() > 12_000)) {
                after(
                        2,
                        index,
                        () -> race.onStep(index, new Handshake.Verified(ByteBuffer.allocate(0)), ORIGIN + time));
            }
        }

        private void prove(int index) {
            assertThat(proofInFlight && !race.isProbe()).isFalse();
            proofInFlight = true;
            boolean shed = proofs++ == 0 && hosts.get(index) == Host.SHEDS_THE_FIRST_PROOF;
            after(1, index, () -> {
                if (shed) {
                    proofInFlight = false;
                    race.onFailed(index, Outcome.CLOSED, "", ORIGIN + time);
                } else {
                    race.onStep(index, new Handshake.Established(0, ByteBuffer.allocate(0)), ORIGIN + time);
                }
            });
        }

        private void after(long millis, int index, Runnable report) {
            events.add(new Event(time + millis * MS, index, report));
        }
    }
}
