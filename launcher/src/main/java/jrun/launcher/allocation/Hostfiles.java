package jrun.launcher.allocation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.options.UsageException;

/** The hostfiles of one command, each read once, since it may be a pipe. */
public final class Hostfiles {
    private final String directory;
    private final Map<String, List<Entry>> read = new HashMap<>();

    public Hostfiles(String directory) {
        this.directory = directory;
    }

    List<Entry> entries(String name) throws UsageException {
        List<Entry> entries = read.get(name);
        if (entries == null) {
            entries = Hostfile.read(name, directory);
            read.put(name, entries);
        }
        return entries;
    }
}
