package jrun.daemon.wireup;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import jrun.protocol.JobOrder;
import jrun.protocol.Launch;

/** Passes on what the launcher says of other jobs. That of the parent is kept, for those who come to listen later. */
public final class OtherJobsNews {
    private final int parent;
    private final Set<Listener> listeners = new LinkedHashSet<>();
    private final List<Integer> departedOfParent = new ArrayList<>();
    private OptionalInt statusOfParent = OptionalInt.empty();

    /** Hears of every job that this one is acquainted with, whichever rank has asked about it. */
    public interface Listener {
        /** Comes after every packet from those ranks. */
        default void onOtherDeparted(int job, List<Integer> ranks) {}

        default void onOtherDead(int job, List<Integer> ranks) {}

        void onOtherEnded(int job, int status);
    }

    OtherJobsNews(Launch launch) {
        this.parent = launch.parent().map(known -> known.job().job()).orElse(-1);
    }

    public void add(Listener listener) {
        listeners.add(listener);
        if (!departedOfParent.isEmpty()) {
            listener.onOtherDeparted(parent, List.copyOf(departedOfParent));
        }
        statusOfParent.ifPresent(status -> listener.onOtherEnded(parent, status));
    }

    void remove(Listener listener) {
        listeners.remove(listener);
    }

    public void onDeparted(JobOrder.OtherDeparted news) {
        if (news.other() == parent) {
            departedOfParent.addAll(news.ranks());
        }
        List.copyOf(listeners).forEach(listener -> listener.onOtherDeparted(news.other(), news.ranks()));
    }

    public void onDead(JobOrder.OtherDead news) {
        List.copyOf(listeners).forEach(listener -> listener.onOtherDead(news.other(), news.ranks()));
    }

    public void onEnded(JobOrder.OtherEnded news) {
        if (news.other() == parent) {
            statusOfParent = OptionalInt.of(news.status());
        }
        List.copyOf(listeners).forEach(listener -> listener.onOtherEnded(news.other(), news.status()));
    }
}
