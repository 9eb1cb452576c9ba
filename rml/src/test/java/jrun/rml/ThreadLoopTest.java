package jrun.rml;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadLoopTest {
    private final ThreadLoop loop = new ThreadLoop();
    private final List<String> ran = new ArrayList<>();

    @Test
    void timersRunInTheOrderSetUnlessCancelled() throws InterruptedException {
        loop.schedule(Duration.ofSeconds(Long.MAX_VALUE), () -> ran.add("never"));
        loop.schedule(Duration.ZERO, () -> ran.add("first"));
        loop.schedule(Duration.ofMillis(1), () -> ran.add("cancelled")).cancel();
        loop.schedule(Duration.ofMillis(2), () -> ran.add("second"));
        loop.schedule(Duration.ofMillis(3), loop::stop);
        loop.run();
        assertThat(ran).containsExactly("first", "second");
    }

    @Test
    void anAnswerThatHasArrivedBeatsItsDeadline() throws InterruptedException {
        EventLoop.Timer deadline = loop.schedule(Duration.ZERO, () -> ran.add("timed out"));
        loop.execute(deadline::cancel);
        loop.schedule(Duration.ofMillis(1), loop::stop);
        loop.run();
        assertThat(ran).isEmpty();
    }
}
