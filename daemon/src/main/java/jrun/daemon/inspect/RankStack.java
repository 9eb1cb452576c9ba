package jrun.daemon.inspect;

import java.util.List;

/**
 * Where one thread of a rank is, in any language.
 *
 * @param waitsFor what {@code Job} or {@code mpi} says that it is blocked on; may be empty
 * @param frames the innermost first
 */
record RankStack(String name, String waitsFor, List<String> frames) {
    static final int MAX_FRAMES = 100;
    static final int MAX_THREADS = 256;
}
