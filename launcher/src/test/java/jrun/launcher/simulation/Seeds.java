package jrun.launcher.simulation;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Repeats a trial over seeds. {@code -Djrun.seed=N} runs only that one, and {@code -Djrun.seeds=N} that many. */
final class Seeds {
    private Seeds() {}

    interface Trial {
        /** {@code random} is for the test's own choices, and {@code seed} for its simulations. */
        void run(long seed, Random random) throws Exception;
    }

    static void each(int count, Trial trial) {
        Long only = Long.getLong("jrun.seed");
        LongStream seeds = only != null ? LongStream.of(only) : LongStream.range(0, Long.getLong("jrun.seeds", count));
        seeds.forEach(seed -> {
            try {
                trial.run(seed, new Random(new SplittableRandom(~seed).nextLong()));
            } catch (Exception | AssertionError failure) {
                throw new AssertionError("with -Djrun.seed=" + seed + ": " + failure.getMessage(), failure);
            }
        });
    }
}
