package jrun.daemon.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.Tools;
import jrun.os.exec.ProgramSearch;

/** Has native ranks write each line at once. Into a pipe they would hold kilobytes back, and lose them in a crash. */
final class LineBuffering {
    private static final String LIBRARY = "/libstdbuf.so";

    private LineBuffering() {}

    /** The words that go before the program. */
    static List<String> wrapper(ProgramSearch search) {
        Optional<String> stdbuf = search.inPath("stdbuf").or(() -> Tools.lookUp("stdbuf"));
        return stdbuf.isPresent() ? List.of(stdbuf.get(), "-oL", "--") : List.of();
    }

    static void addTo(Map<String, String> environment) {
        environment.putIfAbsent("PYTHONUNBUFFERED", "1");
        environment.putIfAbsent("GFORTRAN_UNBUFFERED_PRECONNECTED", "y");
        // AddressSanitizer would otherwise refuse to run behind stdbuf's preloaded library.
        environment.merge("ASAN_OPTIONS", "verify_asan_link_order=0", (own, added) -> added + ":" + own);
    }

    /** Takes out what the stdbuf of an outer job has added, since another host may keep its library elsewhere. */
    static void removeFrom(Map<String, String> environment) {
        if (environment.remove("_STDBUF_O") != null) {
            List<String> libraries = new ArrayList<>(
                    List.of(environment.getOrDefault("LD_PRELOAD", "").split(":", -1)));
            libraries.removeIf(library -> library.endsWith(LIBRARY) || library.isEmpty());
            environment.compute("LD_PRELOAD", (name, old) -> libraries.isEmpty() ? null : String.join(":", libraries));
        }
    }
}
