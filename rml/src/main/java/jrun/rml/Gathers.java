package jrun.rml;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.rml.Envelope.Contribution;

/** One endpoint's unfinished gathers. In a new epoch they all begin again, from each member's last part. */
final class Gathers {
    private final int self;
    private final Consumer<Gathering> complete;
    private final Map<Integer, Group> groups = new LinkedHashMap<>();

    /** A part may cross the order to abandon its group, or come long after it from a member that was frozen. */
    private final BitSet abandoned = new BitSet();

    private Tree tree;
    private boolean suspended;

    private static final class Group {
        final Map<Integer, Gathering> rounds = new HashMap<>();
        Runnable giveOwnPart = () -> {};
        /** At the root, to which a finished round may come again in a new epoch. */
        int lastRound = -1;
    }

    /** @param complete takes a round once this endpoint's subtree has given all its parts */
    Gathers(int self, Tree tree, Consumer<Gathering> complete) {
        this.self = self;
        this.tree = tree;
        this.complete = complete;
    }

    void contribute(Contribution envelope, byte[] part) {
        if (!abandoned.get(envelope.group())) {
            Group group = group(envelope);
            group.giveOwnPart = () -> add(self, envelope, ByteBuffer.wrap(part));
            if (!suspended) {
                group.giveOwnPart.run();
            }
        }
    }

    /** A part that is not due is from members that have gone since they gave it. */
    void add(int contributor, Contribution envelope, ByteBuffer part) {
        if (abandoned.get(envelope.group()) || !tree.subtreeMeets(contributor, envelope.members())) {
            return;
        }
        Group group = group(envelope);
        Gathering gathering =
                group.rounds.computeIfAbsent(envelope.round(), round -> new Gathering(tree, self, envelope));
        gathering.add(contributor, part, envelope.overflowed());
        finishIfComplete(group, gathering);
    }

    void abandon(int group) {
        abandoned.set(group);
        groups.remove(group);
    }

    Names abandoned() {
        return Names.copyOf(abandoned);
    }

    void onReshape(Tree next) {
        boolean newEpoch = next.epoch() != tree.epoch();
        tree = next;
        suspended |= newEpoch;
        for (Group group : new ArrayList<>(groups.values())) {
            if (newEpoch) {
                group.rounds.clear();
            }
            for (Gathering gathering : List.copyOf(group.rounds.values())) {
                gathering.excuseTheGone(tree, self);
                finishIfComplete(group, gathering);
            }
        }
    }

    void resume(Names abandonedAtTheRoot) {
        abandonedAtTheRoot.toList().forEach(this::abandon);
        suspended = false;
        new ArrayList<>(groups.values()).forEach(group -> group.giveOwnPart.run());
    }

    private Group group(Contribution envelope) {
        return groups.computeIfAbsent(envelope.group(), number -> new Group());
    }

    private void finishIfComplete(Group group, Gathering gathering) {
        int round = gathering.envelope().round();
        if (gathering.isComplete()) {
            group.rounds.remove(round);
            if (self != Tree.ROOT || round > group.lastRound) {
                group.lastRound = round;
                complete.accept(gathering);
            }
        }
    }
}
