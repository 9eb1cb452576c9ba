package jrun.os.exec;

import static jrun.os.ExitStatus.NOT_EXECUTABLE;
import static jrun.os.ExitStatus.NOT_FOUND;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.os.OsText;

/** Finds programs as Open MPI does: in the directories of {@code --path}, in the PATH, then in the working one. */
public final class ProgramSearch {
    private static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    private final String directory;
    private final List<String> path;

    public ProgramSearch(String directory, Map<String, String> environment) {
        this.directory = directory;
        this.path = List.of(environment.getOrDefault("PATH", DEFAULT_PATH).split(":", -1));
    }

    /** The program's absolute name. */
    public String find(String name, List<String> searchFirst) throws CannotStartException {
        if (name.contains("/")) {
            return requireExecutable(name, OsText.resolve(directory, name));
        }
        List<String> places = new ArrayList<>(searchFirst);
        places.addAll(path);
        places.add(directory);
        Optional<String> found = firstExecutable(name, places);
        if (found.isPresent()) {
            return found.get();
        }
        for (String place : places) {
            Path file = OsText.path(fileIn(place, name));
            if (Files.isRegularFile(file) || Files.isSymbolicLink(file)) {
                return requireExecutable(name, fileIn(place, name));
            }
        }
        boolean compiled = Files.isRegularFile(OsText.path(fileIn(directory, name + ".class")));
        throw new CannotStartException(
                "program '" + name + "' not found in " + (searchFirst.isEmpty() ? "" : "--path, ") + "the PATH or "
                        + directory + (compiled ? "; to run the class of that name, add -cp ." : ""),
                NOT_FOUND);
    }

    /** What a shell would run for this bare name. */
    public Optional<String> inPath(String name) {
        return firstExecutable(name, path);
    }

    private Optional<String> firstExecutable(String name, List<String> places) {
        for (String place : places) {
            Path file = OsText.path(fileIn(place, name));
            if (Files.isExecutable(file) && Files.isRegularFile(file)) {
                return Optional.of(fileIn(place, name));
            }
        }
        return Optional.empty();
    }

    private String fileIn(String place, String name) {
        return OsText.resolve(OsText.resolve(directory, place), name);
    }

    private String requireExecutable(String name, String absoluteName) throws CannotStartException {
        Path file = OsText.path(absoluteName);
        String program = "program '" + name + "'";
        if (!Files.exists(file)) {
            throw Executables.absent(program, absoluteName, name.startsWith("/") ? "" : " in " + directory);
        }
        if (!Files.isRegularFile(file)) {
            throw new CannotStartException(
                    program + (Files.isDirectory(file) ? " is a directory" : " is not a regular file"), NOT_EXECUTABLE);
        }
        if (!Files.isExecutable(file) && name.endsWith(".class")) {
            throw new CannotStartException(
                    program + " is a class file; give its class path and name, as in -cp . Main", NOT_EXECUTABLE);
        }
        if (!Files.isExecutable(file)) {
            throw new CannotStartException(
                    program + " is not executable" + Executables.whyNotPermitted(absoluteName), NOT_EXECUTABLE);
        }
        return absoluteName;
    }
}
