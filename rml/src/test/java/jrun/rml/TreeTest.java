package jrun.rml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 32, 64})
    void everyEndpointHasOnePlaceAtEachSizeRoundALevelBoundary(int radix) {
        int full = 1;
        for (int level = 0; level < 6 && full < 1100; level++, full = full * radix + 1) {
            for (int size = Math.max(1, full - 2); size <= full + 2; size++) {
                Tree tree = new Tree(size, radix, Names.NONE);
                assertSpans(tree);
                for (int name = 0; name < size; name++) {
                    assertThat(tree.children(name).size()).isLessThanOrEqualTo(radix);
                }
                assertRoutes(tree);
            }
        }
    }

    @Property(tries = 200)
    void endpointsLeftUnderTheRootKeepTheTreeWhole(
            @ForAll @IntRange(min = 1, max = 40) int size,
            @ForAll @IntRange(min = 1, max = 4) int radix,
            @ForAll Set<@IntRange(min = 1, max = 39) Integer> underRoot) {
        Tree tree = new Tree(size, radix, Names.of(underRoot));
        assertSpans(tree);
        assertRoutes(tree);
    }

    @Test
    void sevenDaemonsAtRadixTwoRelayThroughInnerOnes() {
        Tree tree = new Tree(8, 2, Names.NONE);
        assertThat(tree.children(0)).containsExactly(1, 2);
        assertThat(tree.subtree(1).toList()).containsExactly(1, 3, 4, 7);
        assertThat(tree.nextHop(0, 7)).isEqualTo(1);
        assertThat(tree.nextHop(4, 7)).isEqualTo(1);
        assertThat(tree.nextHop(1, 7)).isEqualTo(3);
    }

    @Test
    void aHugeRadixDoesNotOverflow() {
        Tree tree = new Tree(5, Integer.MAX_VALUE, Names.NONE);
        assertThat(tree.children(0)).containsExactly(1, 2, 3, 4);
        assertThat(tree.children(4)).isEmpty();
    }

    private static void assertSpans(Tree tree) {
        List<Integer> placed = new ArrayList<>(List.of(0));
        for (int next = 0; next < placed.size(); next++) {
            placed.addAll(tree.children(placed.get(next)));
        }
        assertThat(placed).hasSize(tree.size());
        assertThat(Names.of(placed)).isEqualTo(Names.range(0, tree.size())).isEqualTo(tree.subtree(0));
    }

    /** For every pair, the next hop is the child whose subtree holds the target, or else the parent. */
    private static void assertRoutes(Tree tree) {
        for (int from = 0; from < tree.size(); from++) {
            int[] expected = new int[tree.size()];
            Arrays.fill(expected, from == 0 ? -1 : tree.parent(from));
            for (int child : tree.children(from)) {
                tree.subtree(child).toList().forEach(below -> expected[below] = child);
            }
            for (int to = 0; to < tree.size(); to++) {
                if (to != from && tree.nextHop(from, to) != expected[to]) {
                    assertThat(tree.nextHop(from, to))
                            .as("%d to %d in %s", from, to, tree)
                            .isEqualTo(expected[to]);
                }
            }
        }
    }
}
