package jrun.launcher.output;

import java.io.IOException;
import jrun.daemon.spec.JobSpec;
import jrun.daemon.spec.Stream;
import jrun.launcher.options.Command;
import jrun.launcher.options.Invocation;
import jrun.launcher.options.UsageException;

/** Where and how ranks' output is shown. */
public final class OutputFormat {
    private OutputFormat() {}

    public static OutputFormat open(Command.Run run, JobSpec spec, Invocation in) throws UsageException {
        return new OutputFormat();
    }

    public boolean mergesStderr() {
        return false;
    }

    public byte[] format(int rank, Stream stream, byte[] chunk) throws IOException {
        return chunk;
    }

    public void close() throws IOException {}
}
