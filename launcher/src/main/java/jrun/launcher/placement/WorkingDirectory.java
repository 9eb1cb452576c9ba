package jrun.launcher.placement;

import java.util.Optional;
import jrun.daemon.os.OsText;
import jrun.daemon.spec.Shipment;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Option;
import jrun.launcher.options.Options;
import jrun.launcher.options.Value;

/**
 * Where a program's ranks start.
 *
 * @param name absolute
 * @param asked whether the user named it, so that no other will do
 */
public record WorkingDirectory(String name, boolean asked) {
    static WorkingDirectory of(Options program, Invocation in) {
        // The name that the shell shows is likelier to hold on other hosts than where its links lead.
        String current = Links.either(in.environment().getOrDefault("PWD", ""), in.directory());
        Optional<Value> asked = program.last(Option.DIRECTORY);
        if (asked.isEmpty()) {
            return new WorkingDirectory(current, false);
        }
        String absolute = OsText.resolve(current, asked.get().text());
        String tidy = Shipment.tidy(absolute);
        return new WorkingDirectory(absolute.contains("..") ? Links.either(tidy, absolute) : tidy, true);
    }
}
