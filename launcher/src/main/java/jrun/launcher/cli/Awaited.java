package jrun.launcher.cli;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import jrun.launcher.text.Text;

/** The file or program that a thread last turned to, so that a wait on a mount that hangs can be named. */
public final class Awaited {
    private static final Map<Thread, String> LATEST = Collections.synchronizedMap(new WeakHashMap<>());

    private Awaited() {}

    public static void set(String name) {
        LATEST.put(Thread.currentThread(), name);
    }

    public static String by(Thread thread) {
        String name = LATEST.get(thread);
        return name == null ? "the job's files" : Text.quote(name);
    }
}
