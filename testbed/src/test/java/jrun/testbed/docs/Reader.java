package jrun.testbed.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.docs.Example.Step;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** Follows a page from top to bottom, as a user would, and fails where the page is wrong. */
final class Reader {
    private static final String SHOW_STATUS = "echo $?";

    private final Testbed testbed;
    private @Nullable Shell shell;

    Reader(Testbed testbed) {
        this.testbed = testbed;
    }

    void follow(Page page) {
        List<Example> examples = page.examples();
        for (Example example : examples) {
            example.mark("needs").ifPresent(Reader::require);
            Shell current = shellFor(example);
            if (example.has("file")) {
                assertThat(examples)
                        .as("%s: no command follows", example.place())
                        .last()
                        .isNotSameAs(example);
                save(example, current);
            } else if (example.language().equals("sh")) {
                example.text().lines().forEach(command -> runQuietly(example, command, current));
            } else if (example.language().equals("console")) {
                runAndCompare(example, current);
            } else {
                throw new AssertionError(example.place() + ": a block must be sh or console, or be marked as a file"
                        + " or as not run; see docs/testing.md");
            }
        }
        if (shell != null) {
            shell.exit();
        }
    }

    private static void require(String need) {
        if (need.equals("archive")) {
            // Of any version, so that a page which names an old one fails and is not skipped.
            boolean built = Io.unchecked(() -> {
                try (Stream<Path> files = Files.list(Checkout.ROOT.resolve("launcher/target"))) {
                    return files.anyMatch(file -> file.toString().endsWith(".tar.gz"));
                }
            });
            Requires.that(built, "the archive, which a -Dquick build leaves out");
        } else {
            Requires.programs(need);
        }
    }

    private Shell shellFor(Example example) {
        if (!example.has("cluster") && !example.has("given")) {
            if (shell == null) {
                shell = new Shell(testbed.cluster());
            }
            return shell;
        }
        if (shell != null) {
            shell.exit();
        }
        Site site = testbed.privateCluster(example.mark("cluster").orElse("--nodes 2"));
        // What these files print would be part of every report of a failed start.
        site.shell("rm ~bashuser/.bashrc ~bashuser/.ssh/rc").run().assertSuccess();
        example.mark("given").ifPresent(script -> site.shell(script).run().assertSuccess());
        shell = new Shell(site);
        return shell;
    }

    private static void save(Example example, Shell shell) {
        String command = "install -D -m 644 /dev/stdin " + example.marks().get("file") + " <<'END_OF_FILE'\n"
                + example.text() + "END_OF_FILE";
        runQuietly(example, command, shell);
    }

    /** The page shows no output, so any will do but a complaint of jrun's. */
    private static void runQuietly(Example example, String command, Shell shell) {
        shell.run(command);
        String output = shell.output();
        assertThat(shell.status())
                .as("%s: status of %s%n%s", example.place(), command, output)
                .isZero();
        assertThat(output).as("%s: %s", example.place(), command).doesNotContainPattern("(?m)^jrun: ");
    }

    private static void runAndCompare(Example example, Shell shell) {
        List<Step> steps = example.steps();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            shell.run(step.command());
            if (step.command().endsWith("&")) {
                awaitShown(example, step, shell, () -> {});
            } else if (example.has("eventually")) {
                awaitShown(example, step, shell, () -> shell.run(step.command()));
            }
            if (!example.shows(step, shell.output())) {
                throw mismatch(example, step, shell);
            }
            if (i + 1 == steps.size() || !steps.get(i + 1).command().equals(SHOW_STATUS)) {
                assertThat(shell.status())
                        .as("%s: status of %s, which no %s follows", example.place(), step.command(), SHOW_STATUS)
                        .isZero();
            }
        }
    }

    private static void awaitShown(Example example, Step step, Shell shell, Runnable again) {
        try {
            Wait.until(example.place(), () -> {
                if (!example.shows(step, shell.output())) {
                    again.run();
                }
                return example.shows(step, shell.output());
            });
        } catch (ConditionTimeoutException e) {
            throw mismatch(example, step, shell);
        }
    }

    private static AssertionError mismatch(Example example, Step step, Shell shell) {
        return new AssertionError(example.place() + ": " + step.command() + "\n[the page shows]\n" + step.shown()
                + "[it printed]\n" + shell.output());
    }
}
