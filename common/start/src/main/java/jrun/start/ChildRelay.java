package jrun.start;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.protocol.ChildNews;
import jrun.protocol.Progress;

/**
 * Passes on what a daemon hears of its children, as its own {@link Progress}. That goes up its stderr and not over its
 * link, so it reaches the launcher as a direct login's words do: before there is a tree, and after it has been closed.
 */
public final class ChildRelay implements LoginEvents {
    private final Consumer<Progress> say;
    private final Set<Integer> running = new HashSet<>();
    private Runnable onAllEnded = () -> {};

    public ChildRelay(Consumer<Progress> say) {
        this.say = say;
    }

    /** The children whose logins have begun and not ended. */
    public List<Integer> running() {
        return List.copyOf(running);
    }

    public void whenAllHaveEnded(Runnable then) {
        onAllEnded = then;
        if (running.isEmpty()) {
            then.run();
        }
    }

    @Override
    public void onBegun(int child) {
        running.add(child);
        tell(new ChildNews(child, ChildNews.Kind.BEGUN, ""));
    }

    @Override
    public void onProgress(int child, Progress progress) {
        if (progress.kind() == Progress.Kind.CHILD) {
            say.accept(progress);
        } else {
            onOtherLine(child, progress.toLine());
        }
    }

    @Override
    public void onOtherLine(int child, String line) {
        tell(new ChildNews(child, ChildNews.Kind.LINE, line));
    }

    @Override
    public void onEnded(int child, int status) {
        tell(new ChildNews(child, ChildNews.Kind.ENDED, Integer.toString(status)));
        running.remove(child);
        whenAllHaveEnded(onAllEnded);
    }

    private void tell(ChildNews news) {
        say.accept(new Progress(Progress.Kind.CHILD, news.toText()));
    }
}
