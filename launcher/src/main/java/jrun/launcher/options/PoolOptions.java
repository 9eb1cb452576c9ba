package jrun.launcher.options;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Which options belong to a pool, and which to the jobs in it, so that none is ever ignored in silence. */
public final class PoolOptions {
    /** How daemons are started and linked, which is settled before a pool's first job. */
    private static final Set<Option> POOL_ONLY = EnumSet.of(
            Option.LAUNCHER,
            Option.SCHEDULER,
            Option.LAUNCH_AGENT,
            Option.AGENT_ARGUMENTS,
            Option.SRUN_ARGUMENTS,
            Option.LAUNCHER_IN_STEP,
            Option.CONCURRENT_LOGINS,
            Option.JAVA,
            Option.OOB_INCLUDE,
            Option.OOB_EXCLUDE,
            Option.OOB_PORTS,
            Option.OOB_ADVERTISE,
            Option.OOB_TUNNEL,
            Option.CONNECT_TIMEOUT,
            Option.CALLBACK_TIMEOUT,
            Option.HEARTBEAT_TIMEOUT,
            Option.RADIX,
            Option.TRACE);

    private static final Set<Option> ALSO_POOL = EnumSet.of(
            Option.POOL,
            Option.IGNORED,
            Option.HOST,
            Option.HOSTFILE,
            Option.DEFAULT_HOSTFILE,
            Option.HYDRA_RULES,
            Option.NO_LOCAL,
            Option.HWTHREAD_CPUS,
            Option.KILL_GRACE);

    private PoolOptions() {}

    static boolean concernsPool(Option option) {
        return POOL_ONLY.contains(option) || ALSO_POOL.contains(option);
    }

    /** For a job in a pool. Only typed options are worth a word: the defaults were the pool's too. */
    public static List<String> warnings(Options options) {
        List<String> warnings = new ArrayList<>();
        for (Option option : POOL_ONLY) {
            for (Value value : options.all(option)) {
                if (value.origin().startsWith("-")) {
                    warnings.add(value.origin() + " has no effect inside a pool; give it to jrun --pool");
                }
            }
        }
        return warnings;
    }
}
