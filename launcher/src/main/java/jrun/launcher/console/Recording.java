package jrun.launcher.console;

import java.util.Optional;
import jrun.daemon.os.OsText;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.Option;
import jrun.launcher.options.Options;
import jrun.launcher.options.UsageException;

/**
 * What the user wants done with a run's {@link Event}s.
 *
 * @param eventFile absolute
 */
public record Recording(Optional<String> eventFile, boolean timing) {
    public static Recording of(Options options, Invocation invocation) throws UsageException {
        return new Recording(
                options.last(Option.EVENTS).map(file -> OsText.resolve(invocation.directory(), file.text())),
                options.isOn(Option.TIMING));
    }

    public boolean isWanted() {
        return timing || eventFile.isPresent();
    }
}
