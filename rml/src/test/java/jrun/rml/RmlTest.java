package jrun.rml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Eight endpoints at radix 2: 0 over 1 and 2, 1 over 3 and 4, 2 over 5 and 6, 3 over 7. */
class RmlTest {
    private static final int SIZE = 8;

    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final List<Rml<Tag>> endpoints = new ArrayList<>();
    private final List<String> heard = new ArrayList<>();

    private enum Tag {
        RED,
        BLUE
    }

    @BeforeEach
    void buildTheTree() {
        Tree tree = new Tree(SIZE, 2, Names.NONE);
        for (int name = 0; name < SIZE; name++) {
            endpoints.add(new Rml<>(name, SIZE, Tag.class, tasks::add, listener(name)));
            if (name > 0) {
                link(0, name);
            }
            if (name > 2) {
                link(tree.parent(name), name);
            }
        }
        at(0).reshape(tree);
        at(0).receiveGathers(Tag.RED, new Rml.GatherHandler() {
            @Override
            public void onGathered(int group, int round, byte[] parts) {
                char[] sorted = new String(parts, UTF_8).toCharArray();
                Arrays.sort(sorted);
                heard.add(group + "." + round + " " + new String(sorted));
            }

            @Override
            public void onOverflow(int group, int round) {
                heard.add(group + "." + round + " overflowed");
            }
        });
        assertThat(settle()).as("dropping the direct links is no loss").isEmpty();
    }

    @Test
    void directAndBroadcastMessagesOfOneSenderKeepTheirOrder() {
        at(7).receiveAlways(Rml.ANY_SOURCE, Tag.RED, handler(7));
        at(0).send(7, Tag.RED, bytes("a"));
        at(0).broadcast(Names.range(1, SIZE), Tag.RED, bytes("b"));
        at(0).send(7, Tag.RED, bytes("c"));
        assertThat(settle()).containsExactly("7<0 a", "7<0 b", "7<0 c");
    }

    @Test
    void messagesAreKeptUntilAMatchingReceiveIsPosted() {
        at(5).send(7, Tag.RED, bytes("a"));
        at(5).send(7, Tag.RED, bytes("b"));
        at(6).send(7, Tag.RED, bytes("c"));
        at(7).send(7, Tag.BLUE, bytes("d"));
        assertThat(settle()).isEmpty();

        at(7).receiveOnce(6, Tag.RED, handler(7));
        at(7).receiveOnce(Rml.ANY_SOURCE, Tag.RED, handler(7));
        assertThat(settle()).containsExactly("7<6 c", "7<5 a");

        at(7).receiveAlways(5, Tag.RED, handler(7));
        at(7).receiveAlways(7, Tag.BLUE, handler(7));
        assertThat(settle()).containsExactly("7<5 b", "7<7 d");
    }

    @Test
    void aOneShotReceiveTakesOneMessage() {
        at(2).receiveOnce(Rml.ANY_SOURCE, Tag.RED, handler(2));
        at(1).send(2, Tag.RED, bytes("a"));
        at(1).send(2, Tag.RED, bytes("b"));
        assertThat(settle()).containsExactly("2<1 a");
    }

    @Test
    void keptMessagesAreBounded() {
        at(1).send(0, Tag.BLUE, new byte[40 << 20]);
        assertThat(settle()).isEmpty();
        at(1).send(0, Tag.BLUE, new byte[40 << 20]);
        assertThat(settle()).containsExactly("0: over 64 MiB of BLUE messages are waiting for a receive");
    }

    @Test
    void aBroadcastReachesItsTargetsOnly() {
        for (int name = 0; name < SIZE; name++) {
            at(name).receiveAlways(0, Tag.BLUE, handler(name));
        }
        at(0).broadcast(Names.of(List.of(0, 5, 7)), Tag.BLUE, bytes("x"));
        assertThat(settle()).containsExactlyInAnyOrder("0<0 x", "5<0 x", "7<0 x");
    }

    @Test
    void aGatherWaitsForEveryMemberAndForNobodyElse() {
        Names members = Names.of(List.of(1, 6, 7));
        at(7).contribute(Tag.RED, 9, 0, members, bytes("c"));
        at(7).contribute(Tag.RED, 9, 1, members, bytes("z"));
        at(6).contribute(Tag.RED, 9, 0, members, bytes("b"));
        assertThat(settle()).isEmpty();
        at(1).contribute(Tag.RED, 9, 0, members, bytes("a"));
        assertThat(settle()).containsExactly("9.0 abc");
    }

    @Test
    void anAbandonedGroupKeepsNoPartWhetherItCameBeforeOrAfter() {
        Names members = Names.of(List.of(2, 3, 6, 7));
        WeakReference<byte[]> before = contribute(3, members);
        at(0).abandon(9, members);
        settle();
        WeakReference<byte[]> after = contribute(2, members);
        assertThat(settle()).isEmpty();

        System.gc();
        assertThat(List.of(before, after)).allMatch(part -> part.refersTo(null));
    }

    @Test
    void anAbandonedGroupGathersNoMoreAndOthersGoOn() {
        Names members = Names.of(List.of(4, 7));
        at(0).abandon(9, members);
        for (int group : new int[] {8, 9, 10}) {
            at(4).contribute(Tag.RED, group, 0, members, bytes("a"));
            at(7).contribute(Tag.RED, group, 0, members, bytes("b"));
        }
        assertThat(settle()).containsExactly("8.0 ab", "10.0 ab");
    }

    @Test
    void aGatherThatGrowsTooLargeSaysSoAtTheRoot() {
        Names members = Names.of(List.of(3, 4));
        at(3).contribute(Tag.RED, 9, 0, members, new byte[Rml.MAX_GATHERED_BYTES]);
        at(4).contribute(Tag.RED, 9, 0, members, new byte[1]);
        assertThat(settle()).containsExactly("9.0 overflowed");
    }

    @Test
    void theRootAndItsChildrenHearOfALostEndpoint() {
        at(3).close();
        assertThat(settle()).containsExactlyInAnyOrder("0 lost 3", "7 lost 3");
    }

    @Test
    void whatALostRelayHadYetToPassOnArrivesOnceAndAfterItsCauses() {
        at(7).receiveAlways(Rml.ANY_SOURCE, Tag.RED, handler(7));
        at(0).receiveOnce(5, Tag.BLUE, (source, payload) -> at(0).send(7, Tag.RED, bytes("effect")));
        at(5).send(7, Tag.RED, bytes("early"));
        assertThat(settle()).containsExactly("7<5 early");
        at(3).close();
        settle();
        at(5).send(7, Tag.RED, bytes("cause"));
        at(5).send(0, Tag.BLUE, bytes("news"));
        assertThat(settle()).isEmpty();

        adoptTheChildOfThree();

        assertThat(settle()).containsExactly("7<5 cause", "7<0 effect");
    }

    @Test
    void aGatherWaitsForAnOrphanAndNotForWhoIsGone() {
        Names members = Names.of(List.of(3, 4, 7));
        at(7).contribute(Tag.RED, 9, 0, members, bytes("b"));
        at(4).contribute(Tag.RED, 9, 0, members, bytes("a"));
        settle();
        at(3).close();
        settle();
        at(0).reshape(at(0).tree().without(3));
        assertThat(settle()).isEmpty();

        adoptTheChildOfThree();

        assertThat(settle()).containsExactly("9.0 ab");
    }

    @Test
    void aSourceKeepsOnlyWhatIsUnacknowledged() {
        at(7).receiveAlways(Rml.ANY_SOURCE, Tag.RED, (source, payload) -> {});
        byte[] large = new byte[16 << 20];

        for (long sent = 0; sent < 2 * SentMessages.MAX_BYTES; sent += large.length) {
            at(0).send(7, Tag.RED, large);
            assertThat(settle()).isEmpty();
        }
    }

    private void adoptTheChildOfThree() {
        link(0, 7);
        at(0).reshape(at(0).tree().without(3).adopting(List.of(7)));
    }

    private WeakReference<byte[]> contribute(int name, Names members) {
        byte[] part = bytes("x");
        at(name).contribute(Tag.RED, 9, 0, members, part);
        return new WeakReference<>(part);
    }

    private Rml<Tag> at(int name) {
        return endpoints.get(name);
    }

    private void link(int a, int b) {
        MemoryLink link = new MemoryLink(a, b, tasks::add);
        at(a).attach(link);
        at(b).attach(link.farEnd());
    }

    private List<String> settle() {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
        List<String> news = List.copyOf(heard);
        heard.clear();
        return news;
    }

    private Rml.Handler handler(int name) {
        return (int source, ByteBuffer payload) -> heard.add(name + "<" + source + " " + UTF_8.decode(payload));
    }

    private Rml.Listener listener(int name) {
        return new Rml.Listener() {
            @Override
            public void onLost(int neighbour, Link.Loss loss) {
                heard.add(name + " lost " + neighbour);
            }

            @Override
            public void onOverflow(String problem) {
                heard.add(name + ": " + problem);
            }
        };
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
