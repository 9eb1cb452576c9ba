package jrun.daemon.os;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** The system's own programs, which jrun finds whatever the user has done to PATH. */
public final class Tools {
    /** The system's directories, and then the user's, for systems that keep their programs elsewhere. */
    public static final String PATH = "/usr/bin:/bin:" + Objects.requireNonNullElse(System.getenv("PATH"), "/sbin");

    private Tools() {}

    public static String find(String name) throws IOException {
        for (String directory : PATH.split(":", -1)) {
            File file = new File(directory, name);
            if (file.isAbsolute() && file.isFile() && file.canExecute()) {
                return file.getPath();
            }
        }
        throw new IOException("there is no " + name + " in " + PATH + "; jrun needs bash, coreutils and util-linux");
    }

    /** A script for a bash in a session of its own, so that the terminal's signals miss it, with a bare environment. */
    public static ProcessBuilder detachedBash(String script, String name) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(List.of(find("setsid"), find("bash"), "-p", "-c", script, name));
        builder.environment().clear();
        builder.environment().put("PATH", PATH);
        return builder.directory(new File("/"));
    }
}
