package jrun.launcher.plan;

import java.util.Optional;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Value;
import jrun.os.OsText;
import jrun.protocol.spec.Shipment;

/**
 * Where a program's ranks start.
 *
 * @param name absolute
 * @param asked whether the user named it, so that no other will do
 */
public record WorkingDirectory(String name, boolean asked) {
    static WorkingDirectory of(Options program, Invocation in) {
        // The name that the shell shows is likelier to hold on other hosts than where its links lead.
        String current = Symlinks.either(in.environment().getOrDefault("PWD", ""), in.directory());
        Optional<Value> asked = program.last(Option.DIRECTORY);
        if (asked.isEmpty()) {
            return new WorkingDirectory(current, false);
        }
        String absolute = OsText.resolve(current, asked.get().text());
        String tidy = Shipment.tidy(absolute);
        return new WorkingDirectory(absolute.contains("..") ? Symlinks.either(tidy, absolute) : tidy, true);
    }
}
