package jrun.launcher.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.launcher.cli.TextFile.Line;
import jrun.launcher.text.Text;
import jrun.os.OsText;

/** The files of settings that Open MPI's mpirun and Hydra would read, if they were run in jrun's place. */
final class LauncherFiles {
    private final Invocation in;
    private final List<List<Value>> sources = new ArrayList<>();

    private LauncherFiles(Invocation in) {
        this.in = in;
    }

    /** One source for each file, the strongest first. */
    static List<List<Value>> read(Invocation in, boolean withOpenMpis) throws UsageException {
        LauncherFiles files = new LauncherFiles(in);
        if (withOpenMpis) {
            files.readOpenMpis();
        }
        files.warnOfHydras();
        return files.sources;
    }

    private void readOpenMpis() throws UsageException {
        Optional<String> etc = variable("OPAL_SYSCONFDIR")
                .or(() -> variable("OPAL_PREFIX")
                        .or(() -> prefixOf("ompi_info"))
                        .map(prefix -> etc(prefix, "/etc/openmpi")));
        Optional<String> chosen =
                variable("OMPI_MCA_mca_base_param_files").or(() -> variable("OMPI_MCA_mca_param_files"));
        readParameters(etc, "openmpi-mca-params-override.conf");
        if (chosen.isPresent()) {
            for (String file : chosen.get().split("[,:]", -1)) {
                readParameters(Optional.of(in.directory()), file);
            }
        } else {
            readParameters(variable("HOME"), ".openmpi/mca-params.conf");
            readParameters(etc, "openmpi-mca-params.conf");
        }
        readParameters(variable("HOME"), ".prte/mca-params.conf");
        readParameters(etc, "prte-mca-params.conf");
        for (String name : List.of("openmpi-default-hostfile", "prte-default-hostfile")) {
            List<Line> hosts = lines(etc, name);
            if (!hosts.isEmpty()) {
                String file = hosts.get(0).file();
                sources.add(List.of(new Value(Option.DEFAULT_HOSTFILE, file, List.of(file))));
            }
        }
    }

    private void readParameters(Optional<String> directory, String name) throws UsageException {
        Map<String, List<Value>> byName = new LinkedHashMap<>();
        for (Line line : lines(directory, name)) {
            List<String> words = Text.words(line.text());
            String[] pair =
                    words.size() > 2 && Spellings.withoutDashes(words.get(0)).equals("mca")
                            ? new String[] {words.get(1), String.join(" ", words.subList(2, words.size()))}
                            : line.text().split("=", 2);
            String parameter = pair[0].strip();
            if (words.size() == 2 && words.get(0).equals("-x")) {
                byName.put(line.at(), List.of(line.value(Option.GLOBAL_EXPORT, "-x", words.get(1))));
            } else if (pair.length < 2 || Text.words(parameter).size() != 1) {
                Value malformed = line.value(Option.IGNORED, Text.quote(line.text()), "expected NAME = VALUE");
                byName.put(line.at(), List.of(malformed));
            } else if (!pair[1].isBlank()) {
                Value value = line.value(Option.MCA, parameter, withHome(Defaults.unquoted(pair[1].strip())));
                byName.put(parameter, SiteValues.tolerate(McaParameters.ofDefault(parameter, value), in.environment()));
            }
        }
        List<Value> values = new ArrayList<>();
        byName.values().forEach(values::addAll);
        sources.add(values);
    }

    private String withHome(String value) {
        return value.startsWith("~/") ? variable("HOME").orElse("~") + value.substring(1) : value;
    }

    private void warnOfHydras() {
        warnOf(lines(variable("HOME"), ".mpiexec.hydra.conf"));
        warnOf(lines(prefixOf("mpiexec.hydra").map(prefix -> etc(prefix, "/etc")), "mpiexec.hydra.conf"));
        warnOf(lines(variable("HOME"), ".mpiexec.conf"));
        if (variable("I_MPI_ROOT").isPresent()) {
            warnOf(lines(variable("I_MPI_ROOT"), "etc/mpiexec.conf"));
            warnOf(lines(Optional.of(in.directory()), "mpiexec.conf"));
        }
    }

    private void warnOf(List<Line> options) {
        if (!options.isEmpty()) {
            ignore(options.get(0).file(), "give its options on the command line, or in jrun.properties");
        }
    }

    /** A file that is not jrun's own, and cannot be read, does not keep a job from running. */
    private List<Line> lines(Optional<String> directory, String name) {
        if (directory.isEmpty() || name.isEmpty()) {
            return List.of();
        }
        String file = OsText.resolve(OsText.resolve(in.directory(), directory.get()), name);
        try {
            return TextFile.settings(file, TextFile.Comments.HASH_AND_C);
        } catch (UsageException e) {
            ignore(file, String.valueOf(e.getMessage()));
            return List.of();
        }
    }

    private void ignore(String file, String why) {
        sources.add(List.of(new Value(Option.IGNORED, file, List.of(why))));
    }

    /** Where the program in the PATH is installed. */
    private Optional<String> prefixOf(String program) {
        for (String directory : variable("PATH").orElse("").split(":", -1)) {
            if (directory.startsWith("/")) {
                Awaited.set(directory);
                Path file = OsText.path(OsText.resolve(directory, program));
                try {
                    if (Files.isRegularFile(file)) {
                        return Optional.of(
                                OsText.name(file.toRealPath().resolve("../..").normalize()));
                    }
                } catch (IOException removedMeanwhile) {
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    /** Distributions keep it apart: Debian in one place for all, and Fedora by the machine's kind. */
    private static String etc(String prefix, String systems) {
        if (prefix.equals("/usr/lib64/openmpi")) {
            return "/etc/openmpi-" + System.getProperty("os.arch").replace("amd64", "x86_64");
        }
        return prefix.equals("/usr") ? systems : prefix + "/etc";
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(in.environment().get(name)).filter(value -> !value.isEmpty());
    }
}
