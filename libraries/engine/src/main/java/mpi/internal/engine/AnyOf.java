package mpi.internal.engine;

import java.util.List;
import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/** Done when one of several operations is. It is impossible only if a rank has died, or if all of them are. */
final class AnyOf extends Operation {
    private final List<Operation> choices;
    private Operation impossible;

    AnyOf(List<Operation> choices) {
        this.choices = choices;
        this.impossible = choices.get(0);
    }

    @Override
    public boolean isDone() {
        for (Operation choice : choices) {
            if (choice.isDone()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String describe() {
        return "any of " + choices.size() + " requests, such as "
                + choices.get(0).describe();
    }

    @Override
    public String explain() {
        return "any of " + choices.size() + " requests, such as "
                + choices.get(0).explain();
    }

    @Override
    public int[] awaited() {
        int[] all = NOBODY_KNOWN;
        for (Operation choice : choices) {
            int[] some = choice.awaited();
            if (some.length == 0) {
                return NOBODY_KNOWN;
            }
            all = Context.join(all, some);
        }
        return all;
    }

    @Override
    public @Nullable Failure whyImpossible(boolean blocked) {
        Failure last = null;
        boolean allImpossible = blocked;
        for (Operation choice : choices) {
            impossible = choice;
            last = choice.whyImpossible(false);
            if (last != null) {
                return last;
            }
            last = allImpossible ? choice.whyImpossible(true) : null;
            allImpossible = last != null;
        }
        return last;
    }

    @Override
    public void abandon(Failure why) {
        impossible.abandon(why);
    }
}
