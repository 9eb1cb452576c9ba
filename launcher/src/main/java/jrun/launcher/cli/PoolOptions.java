package jrun.launcher.cli;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Which options belong to a pool, and which to the jobs in it, so that none is ever ignored in silence. */
public final class PoolOptions {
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
        return isPoolsAlone(option) || ALSO_POOL.contains(option);
    }

    public static void requireEncryption(Settings job, Settings pool) throws UsageException {
        if (job.encrypt() && !pool.encrypt()) {
            throw new UsageException(
                    "this job wants --encrypt, and the pool has none; give it to jrun --pool or --sweep");
        }
    }

    /** How daemons are started and linked, which is settled before a pool's first job. */
    static boolean isPoolsAlone(Option option) {
        return option == Option.TRACE || option.entry().map(Topic.Entry::topic).orElse(null) == Topic.HOSTS;
    }

    /** For a job in a pool. Only typed options are worth a word: the defaults were the pool's too. */
    public static List<String> warnings(Options options) {
        return options.values().stream()
                .filter(value -> isPoolsAlone(value.option()) && value.origin().startsWith("-"))
                // A pool has it too, or refuses the job.
                .filter(value -> value.option() != Option.ENCRYPT)
                .map(value -> value.origin() + " has no effect inside a pool; give it to jrun --pool")
                .toList();
    }
}
