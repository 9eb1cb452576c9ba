package jrun.daemon.pmix;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.os.OsText;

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
    static Library find(String namespace, Map<String, String> given) {
        LoadedLibrary loaded = LoadedLibrary.find(namespace, "libpmix").orElse(new LoadedLibrary(SYSTEMS, given));
        return of(loaded.file(), loaded.variables());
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
