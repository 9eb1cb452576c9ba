package jrun.launcher.plan;

import java.util.HashMap;
import java.util.Map;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.os.SchedulerVariables;
import jrun.os.hardware.Gpus;
import jrun.protocol.spec.GpuRule;

/** Finds the user's choice of GPUs, in the launcher's variables and in {@code -x}. */
public final class GpuOptions {
    private GpuOptions() {}

    /** A scheduler's variables name the GPUs of the launcher's node alone, and inside a step, only the step's. */
    public static GpuRule rule(int perRank, Options options, Invocation in) throws UsageException {
        Map<String, String> own = in.environment();
        boolean perNode = SchedulerVariables.isScheduled(own) || options.has(Option.RENDEZVOUS);
        boolean inStep = own.containsKey("SLURM_STEP_ID")
                && SchedulerVariables.batchNode(own).isEmpty();
        Map<String, String> chosen = new HashMap<>(perNode ? Map.of() : own);
        chosen.putAll(new Variables(options, options, own).setFor(options));
        return new GpuRule(
                perRank, Gpus.visibilityIn(chosen), in.hostName(), inStep ? Map.of() : Gpus.visibilityIn(own));
    }
}
