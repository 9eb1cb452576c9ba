package jrun.launcher.plan.output;

import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.protocol.spec.JobSpec;

/**
 * A label or a file name with Hydra's placeholders, and two for Open MPI's forms: {@code %R} for a padded rank, and
 * {@code %j} for the job's number in its family.
 */
record OutputPattern(String text) {
    private static final String PLACEHOLDERS = "rRhpgj%";

    static OutputPattern parse(Value value) throws UsageException {
        String text = value.text();
        for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', at + 2)) {
            if (at + 1 == text.length() || PLACEHOLDERS.indexOf(text.charAt(at + 1)) < 0) {
                throw value.refusal(
                        "the placeholders are %r (rank), %h (host), %p (host number), %g (job, from 0) and %%");
            }
        }
        return new OutputPattern(text);
    }

    /** As the label of a spawned job, whose ranks must not pass for its parent's. */
    OutputPattern namingTheJob() {
        String placeholders = text.replace("%%", "");
        return placeholders.contains("%j") || placeholders.contains("%g")
                ? this
                : new OutputPattern(text.replaceAll("(?<!%)((?:%%)*)(%[rR])", "$1%j,$2"));
    }

    /** @param paddedTo the number whose digits say how wide {@code %R} is */
    String forRank(int job, int rank, JobSpec spec, int paddedTo) {
        StringBuilder filled = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != '%') {
                filled.append(text.charAt(i));
                continue;
            }
            switch (text.charAt(++i)) {
                case 'r' -> filled.append(rank);
                case 'R' ->
                    filled.append("0".repeat(Math.max(0, digits(paddedTo) - digits(rank))))
                            .append(rank);
                case 'h' -> filled.append(spec.hosts().get(spec.ranks().hostOf(rank)));
                case 'p' -> filled.append(spec.ranks().hostOf(rank));
                case 'g' -> filled.append(job - 1);
                case 'j' -> filled.append(job);
                default -> filled.append('%');
            }
        }
        return filled.toString();
    }

    private static int digits(int number) {
        return Integer.toString(number).length();
    }
}
