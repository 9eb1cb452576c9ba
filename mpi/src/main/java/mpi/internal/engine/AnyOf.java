package mpi.internal.engine;

import java.util.List;
import mpi.internal.Failure;
import org.jspecify.annotations.Nullable;

/** Done when one of several operations is. It is hopeless only if a rank has died, or if all of them are. */
public final class AnyOf extends Operation {
    private final List<Operation> choices;
    private Operation doomed;

    public AnyOf(List<Operation> choices) {
        this.choices = choices;
        this.doomed = choices.get(0);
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
    public @Nullable Failure obstacle(boolean blocked) {
        Failure last = null;
        boolean allHopeless = blocked;
        for (Operation choice : choices) {
            doomed = choice;
            last = choice.obstacle(false);
            if (last != null) {
                return last;
            }
            last = allHopeless ? choice.obstacle(true) : null;
            allHopeless = last != null;
        }
        return last;
    }

    @Override
    public void abandon(Failure why) {
        doomed.abandon(why);
    }
}
