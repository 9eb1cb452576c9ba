package jrun.daemon.pmi;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.protocol.MpiLibrary;
import jrun.protocol.Request;
import org.jspecify.annotations.Nullable;

/**
 * Reads a spawn, which comes as a block of lines for each program: {@code mcmd=spawn}, one {@code key=value} a line in
 * no fixed order, and {@code endcmd}. Each character stands for one byte.
 */
final class SpawnBlocks {
    static final String FIRST_LINE = "mcmd=spawn";

    private static final int MAX_BYTES = 4 << 20;

    private final String directory;
    private final List<Request.App> apps = new ArrayList<>();
    private final Map<String, String> keys = new HashMap<>();
    private final Map<String, String> block = new HashMap<>();
    private @Nullable String lastKey;
    private int bytes;

    /** @param directory that of the rank that spawns */
    SpawnBlocks(String directory) {
        this.directory = directory;
    }

    /** Returns the spawn, if this was its last line. */
    Optional<Request.Spawn> add(String line) throws ProtocolException {
        bytes += line.length() + 1;
        if (bytes > MAX_BYTES) {
            throw new ProtocolException("a spawn of more than " + (MAX_BYTES >> 20) + " MiB");
        } else if (line.equals("endcmd")) {
            return endBlock();
        }
        String[] pair = line.split("=", 2);
        if (pair.length == 2 && isKey(pair[0])) {
            lastKey = pair[0];
            block.put(lastKey, pair[1]);
        } else if (lastKey != null) {
            // MPICH does not escape a newline in an argument.
            block.merge(lastKey, "\n" + line, String::concat);
        }
        return Optional.empty();
    }

    private static boolean isKey(String word) {
        return word.matches(
                "mcmd|nprocs|execname|totspawns|spawnssofar|argcnt|arg\\d+|(preput|info)_(num|key_\\d+|val_\\d+)");
    }

    private Optional<Request.Spawn> endBlock() throws ProtocolException {
        PmiRequest fields = new PmiRequest(Map.copyOf(block));
        block.clear();
        lastKey = null;
        List<String> command = new ArrayList<>(List.of(fields.text("execname")));
        for (int i = 1; i <= fields.count("argcnt"); i++) {
            command.add(fields.text("arg" + i));
        }
        Map<String, String> info = new HashMap<>();
        for (int i = 0; i < fields.count("info_num"); i++) {
            info.put(fields.text("info_key_" + i), fields.text("info_val_" + i));
        }
        for (int i = 0; i < fields.count("preput_num"); i++) {
            keys.put(fields.get("preput_key_" + i), fields.get("preput_val_" + i));
        }
        apps.add(new Request.App(command, fields.number("nprocs"), directory, Map.of(), info));
        return fields.number("spawnssofar") < fields.number("totspawns")
                ? Optional.empty()
                : Optional.of(new Request.Spawn(apps, Optional.of(MpiLibrary.MPICH), keys));
    }
}
