package jrun.os;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The system's own programs, which jrun finds whatever the user has done to PATH. */
public final class Tools {
    /** The system's directories, and then the user's, for systems that keep their programs elsewhere. */
    public static final String PATH = "/usr/bin:/bin:" + Objects.requireNonNullElse(System.getenv("PATH"), "/sbin");

    private Tools() {}

    public static String find(String name) throws IOException {
        Optional<String> file = lookUp(name);
        if (file.isEmpty()) {
            throw new IOException(
                    "there is no " + name + " in " + PATH + "; jrun needs bash, coreutils and util-linux");
        }
        return file.get();
    }

    public static Optional<String> lookUp(String name) {
        return lookUp(name, PATH);
    }

    public static Optional<String> lookUp(String name, String path) {
        for (String directory : path.split(":", -1)) {
            File file = new File(directory, name);
            if (file.isAbsolute() && file.isFile() && file.canExecute()) {
                return Optional.of(file.getPath());
            }
        }
        return Optional.empty();
    }

    /** A script for a bash in a session of its own, so that the terminal's signals miss it, with a bare environment. */
    public static ProcessBuilder detachedBash(String script, String name) throws IOException {
        return bash(List.of(find("setsid")), script, name);
    }

    /** The same, but it leads only a process group, if there is a perl: no other common program can arrange that. */
    public static ProcessBuilder groupedBash(String script, String name) throws IOException {
        Optional<String> perl = lookUp("perl");
        return perl.isPresent()
                ? bash(List.of(perl.get(), "-e", "setpgrp; exec @ARGV"), script, name)
                : detachedBash(script, name);
    }

    private static ProcessBuilder bash(List<String> leader, String script, String name) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(leader));
        builder.command().addAll(List.of(find("bash"), "-p", "-c", script, name));
        builder.environment().clear();
        builder.environment().put("PATH", PATH);
        // Without it, bash looks the user up, which at many sites is a call to a directory server.
        builder.environment().put("SHELL", "/bin/sh");
        return builder.directory(new File("/"));
    }
}
