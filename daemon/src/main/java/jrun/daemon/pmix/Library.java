package jrun.daemon.pmix;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.OsText;
import jrun.protocol.Launch;
import jrun.protocol.MpiLibrary;

/**
 * The libpmix to host: the one that a process of the job has loaded, or else the system's.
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
    static Library of(Optional<LoadedLibrary> loaded, Map<String, String> given) {
        return loaded.isPresent() ? of(loaded.get().file(), loaded.get().variables()) : of(SYSTEMS, given);
    }

    /** For the keys of a spawn. */
    Map<String, String> toKeys() {
        Map<String, String> keys = new HashMap<>(environment);
        keys.put(CHOICE, file);
        return keys;
    }

    /** That of the job's parent, which is the one that its ranks will want, if it is on this host too. */
    static Optional<Library> ofParent(Launch launch) {
        return launch.parent()
                .filter(parent -> parent.library().orElse(null) == MpiLibrary.OPEN_MPI)
                .map(parent -> of(SYSTEMS, parent.keys()))
                .filter(library -> library.file.startsWith("/") && Files.exists(OsText.path(library.file)));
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
