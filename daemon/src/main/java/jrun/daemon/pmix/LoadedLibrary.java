package jrun.daemon.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jrun.os.ProcFiles;
import jrun.os.Self;

/**
 * A shared library as a process of the job has loaded it. A program's file does not show which one it will load, least
 * of all behind a script.
 *
 * @param variables that process's environment
 * @param program its executable, as a file in {@code /proc}
 */
record LoadedLibrary(String file, Map<String, String> variables, String program) {
    /** The names of the functions that a program imports are near its start. */
    private static final int IMPORTS_BYTES = 256 << 10;

    /** @param name such as {@code libpmix} */
    static Optional<LoadedLibrary> find(String namespace, String name) {
        String[] entries = Objects.requireNonNullElse(new File("/proc").list(), new String[0]);
        // The newest processes come last.
        for (int i = entries.length - 1; i >= 0; i--) {
            if (Character.isDigit(entries[i].charAt(0))) {
                String variables = ProcFiles.read("/proc/" + entries[i] + "/environ");
                Optional<String> mapped = variables.contains("PMIX_NAMESPACE=" + namespace + '\0')
                        ? mappedIn(ProcFiles.read("/proc/" + entries[i] + "/maps"), name)
                        : Optional.empty();
                if (mapped.isPresent()) {
                    return Optional.of(new LoadedLibrary(
                            mapped.get(),
                            Self.variables(List.of(variables.split("\0"))),
                            "/proc/" + entries[i] + "/exe"));
                }
            }
        }
        return Optional.empty();
    }

    /** A guess, which misses the programs that an interpreter runs. */
    boolean programSpawns() {
        try (InputStream in = new FileInputStream(program)) {
            String start = new String(in.readNBytes(IMPORTS_BYTES), ISO_8859_1);
            return start.contains("MPI_Comm_spawn") || start.contains("mpi_comm_spawn");
        } catch (IOException ended) {
            return false;
        }
    }

    /** The library's file in a listing of {@code /proc/PID/maps}. */
    static Optional<String> mappedIn(String maps, String name) {
        for (int at = maps.indexOf("/" + name); at >= 0; at = maps.indexOf("/" + name, at + 1)) {
            String line = maps.substring(maps.lastIndexOf('\n', at) + 1, maps.indexOf('\n', at));
            String file = line.substring(line.lastIndexOf('/') + 1);
            // A Python wheel renames the libraries that it brings, as libpmix-1a2b3c4d.so.2.
            if (file.startsWith(name + ".so") || (file.startsWith(name + "-") && file.contains(".so"))) {
                return Optional.of(line.substring(line.indexOf('/')));
            }
        }
        return Optional.empty();
    }
}
