package jrun.daemon.pmix;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jrun.os.OsText;
import jrun.os.ProcFiles;
import jrun.os.Self;

/**
 * The libpmix to host. A program's file does not show which one it will load, least of all behind a script, so this
 * looks into a process of the job that has loaded one.
 *
 * @param environment what the helper needs to load it as that process did
 */
record Library(String file, Map<String, String> environment) {
    private static final String CHOICE = "JRUN_PMIX_LIBRARY";
    private static final String SYSTEMS = "libpmix.so.2";
    private static final List<String> PASSED_ON = List.of(
            "LD_LIBRARY_PATH",
            "PMIX_PREFIX",
            "PMIX_INSTALL_PREFIX",
            "PMIX_MCA_mca_base_component_path",
            "HOME",
            "XDG_CACHE_HOME",
            "JRUN_CLASS_DATA",
            "JRUN_JAVA_OPTIONS");

    /** @param given the environment that jrun gave a rank, which a wrapper may have changed since */
    static Library find(String namespace, Map<String, String> given) {
        String[] entries = Objects.requireNonNullElse(new File("/proc").list(), new String[0]);
        // The newest processes come last.
        for (int i = entries.length - 1; i >= 0; i--) {
            if (Character.isDigit(entries[i].charAt(0))) {
                String variables = ProcFiles.read("/proc/" + entries[i] + "/environ");
                Optional<String> mapped = variables.contains("PMIX_NAMESPACE=" + namespace + '\0')
                        ? mappedIn(ProcFiles.read("/proc/" + entries[i] + "/maps"))
                        : Optional.empty();
                if (mapped.isPresent()) {
                    return of(mapped.get(), Self.variables(List.of(variables.split("\0"))));
                }
            }
        }
        return of(SYSTEMS, given);
    }

    /** The libpmix in a listing of {@code /proc/PID/maps}. */
    static Optional<String> mappedIn(String maps) {
        for (int at = maps.indexOf("/libpmix"); at >= 0; at = maps.indexOf("/libpmix", at + 1)) {
            String line = maps.substring(maps.lastIndexOf('\n', at) + 1, maps.indexOf('\n', at));
            String name = line.substring(line.lastIndexOf('/') + 1);
            // A Python wheel renames the libraries that it brings, as libpmix-1a2b3c4d.so.2.
            if (name.startsWith("libpmix.so") || (name.startsWith("libpmix-") && name.contains(".so"))) {
                return Optional.of(line.substring(line.indexOf('/')));
            }
        }
        return Optional.empty();
    }

    private static Library of(String found, Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.keySet().retainAll(PASSED_ON);
        // What the ranks were told to expect.
        environment.put("PMIX_MCA_gds", "hash");
        environment.put("PMIX_MCA_psec", "native");
        String file = variables.getOrDefault(CHOICE, found);
        // A bare name is for the loader to look up.
        return new Library(
                file.contains("/") ? OsText.resolve(variables.getOrDefault("PWD", "/"), file) : file, environment);
    }
}
