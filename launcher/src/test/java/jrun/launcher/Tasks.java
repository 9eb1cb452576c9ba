package jrun.launcher;

import java.util.function.Function;
import jrun.daemon.job.Machine;
import jrun.launcher.console.Terminal;
import jrun.launcher.options.Settings;
import jrun.launcher.placement.Plan;
import jrun.launcher.start.Pool;
import jrun.rml.EventLoop;

/** Puts a task together as {@link Launcher} does, from parts that a test in another package supplies. */
public final class Tasks {
    private Tasks() {}

    /** @param onPlanning runs when the pool is ready */
    public static Task singleJob(
            Settings settings,
            Plan plan,
            Runnable onPlanning,
            Function<Pool.Listener, Pool> pools,
            Machine ownMachine,
            EventLoop loop,
            Terminal terminal) {
        SingleJob.Planner planner = (facts, ready, refused) -> {
            onPlanning.run();
            ready.accept(plan.jobSpec(facts));
        };
        return new SingleJob(settings, planner, pools, ownMachine, loop, terminal);
    }
}
