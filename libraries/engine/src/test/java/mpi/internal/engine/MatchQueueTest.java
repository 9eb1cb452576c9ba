package mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MatchQueueTest {
    private record Entry(long contextId, int tag, long order) implements MatchQueue.Entry {}

    @Property(tries = 200)
    void itFindsWhatASearchOfAListWould(@ForAll long seed, @ForAll boolean holdsReceives) {
        Random random = new Random(seed);
        MatchQueue<Entry> queue = new MatchQueue<>(holdsReceives);
        List<Entry> list = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            long context = random.nextInt(2);
            int tag = random.nextInt(6) - 2;
            boolean adds = random.nextInt(300) > step;
            if (tag == Context.ANY_TAG && adds != holdsReceives) {
                continue;
            }
            if (adds) {
                list.add(new Entry(context, tag, step));
                queue.add(list.get(list.size() - 1));
                continue;
            }
            Optional<Entry> oldest = list.stream()
                    .filter(entry -> entry.contextId == context
                            && (entry.tag == tag
                                    || (Math.min(entry.tag, tag) == Context.ANY_TAG && Math.max(entry.tag, tag) >= 0)))
                    .findFirst();
            assertThat(queue.oldest(context, tag)).isEqualTo(oldest.orElse(null));
            oldest.ifPresent(queue::remove);
            oldest.ifPresent(list::remove);
            assertThat(queue.all()).isEqualTo(Set.copyOf(list));
        }
    }
}
