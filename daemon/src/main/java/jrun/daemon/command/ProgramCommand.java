package jrun.daemon.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import jrun.os.Dialect;
import jrun.os.OsText;
import jrun.os.exec.CannotStartException;
import jrun.os.exec.Executables;
import jrun.os.exec.JavaArguments;
import jrun.os.exec.ProgramSearch;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.Shipment;

/** Works out the command line that all ranks of one program share on this node. */
record ProgramCommand(
        Program program,
        List<Shipment> shipments,
        NodeContext node,
        String directory,
        Map<String, String> environment) {

    /**
     * @param share present for a JVM, whose share of the node goes after the first word
     * @param main where a JVM's options end, and its jar, class or module is named
     */
    record Line(List<String> words, Optional<JvmShare> share, int main) {}

    Line line(boolean lineBuffered) throws CannotStartException {
        Program.Executable executable = program.executable();
        if (executable instanceof Program.Jar jar) {
            return java(defaultJava(), with(List.of("-jar", existing(jar.name()))), jar.ownMpi());
        }
        if (executable instanceof Program.MainClass main) {
            return java(defaultJava(), with(mainClass(main)), false);
        }
        if (executable instanceof Program.Java java) {
            boolean absent = java.name().equals("java")
                    && java.searchPath().isEmpty()
                    && search().inPath("java").isEmpty();
            String command = absent ? node.javaCommand() : locate(java.name(), java.searchPath());
            return java(command, with(List.of()), java.ownMpi());
        }
        List<String> start = new ArrayList<>(lineBuffered ? LineBuffering.wrapper(search()) : List.of());
        start.add(locate(executable.name(), ((Program.Native) executable).searchPath()));
        return new Line(with(start), Optional.empty(), 0);
    }

    /** The daemon's own, unless that is pinned and the user has another. */
    private String defaultJava() {
        String users = environment.getOrDefault(JobSpec.RANK_JAVA_VARIABLE, "");
        return users.startsWith("/") && Files.isExecutable(OsText.path(users)) ? users : node.javaCommand();
    }

    /** The jars that jrun supplies, as a class path. */
    static String suppliedClassPath(NodeContext node, Dialect dialect, boolean ownMpi) {
        List<String> jars = new ArrayList<>(dialect.select(node.rankJars()));
        jars.removeIf(jar -> ownMpi && (jar.endsWith("/jrun-mpi.jar") || jar.endsWith("/jrun-mpi-engine.jar")));
        return String.join(":", jars);
    }

    private ProgramSearch search() {
        return new ProgramSearch(directory, environment);
    }

    private List<String> with(List<String> start) {
        List<String> words = new ArrayList<>(start);
        words.addAll(program.arguments());
        return words;
    }

    /** Keeps the user's own word where exec will find the same file by it, since programs see it as argument 0. */
    private String locate(String name, List<String> searchPath) throws CannotStartException {
        String sent = node.shipped().get(name);
        if (sent != null) {
            Executables.check(name, sent, directory);
            return sent;
        }
        if (isPreloaded(name)) {
            return name.startsWith("./") ? name : "./" + name;
        }
        String file = search().find(name, searchPath);
        Executables.check(name, file, directory);
        boolean sameByName = name.contains("/") || search().inPath(name).equals(Optional.of(file));
        return sameByName && !name.startsWith("-") ? name : file;
    }

    /** Whether the program is one of the files that are yet to be put into the working directory. */
    private boolean isPreloaded(String name) {
        String base = name.startsWith("./") ? name.substring(2) : name;
        for (Shipment shipment : shipments) {
            if (shipment.kind() == Shipment.Kind.FILE
                    && !base.contains("/")
                    && shipment.name().endsWith("/" + base)) {
                return name.startsWith("./") || search().inPath(name).isEmpty();
            }
        }
        return false;
    }

    private List<String> mainClass(Program.MainClass main) throws CannotStartException {
        List<String> words = new ArrayList<>();
        if (!main.classPath().isEmpty()) {
            words.add("-cp");
            words.add(String.join(
                    ":", main.classPath().stream().map(this::entryHere).toList()));
        }
        words.add(main.name().endsWith(".java") ? existing(main.name()) : main.name());
        return words;
    }

    private Line java(String command, List<String> arguments, boolean ownMpi) {
        arguments.addAll(0, program.jvmOptions());
        JavaArguments parts = JavaArguments.of(arguments);
        boolean usual = parts.mode() == JavaArguments.Mode.JAR && !ownMpi && program.dialect() == Dialect.OMPI;
        int afterMain = arguments.size() - parts.main();
        JvmShare share = new JvmShare(
                arguments.subList(0, parts.main()),
                environment,
                directory,
                usual ? archiveFor(command) : Optional.empty());
        String supplied = suppliedClassPath(node, program.dialect(), ownMpi);
        // Last, so that an application's own mpi classes win; but those of MPJ Express cannot run here.
        UnaryOperator<String> joined =
                path -> program.dialect() == Dialect.OMPI ? path + ":" + supplied : supplied + ":" + path;
        parts.modulePath().ifPresent(at -> arguments.set(at, extend(arguments.get(at), joined)));
        if (parts.mode() == JavaArguments.Mode.JAR && program.executable() instanceof Program.Java) {
            arguments.set(parts.main(), here(arguments.get(parts.main())));
        }
        if (parts.mode() != JavaArguments.Mode.CLASS_PATH) {
            // Beside -jar a class path is ignored, and without -jar the manifest is.
            arguments.add(0, "-Xbootclasspath/a:" + supplied);
        } else if (parts.classPath().isPresent()) {
            int at = parts.classPath().getAsInt();
            arguments.set(at, extend(arguments.get(at), joined));
        } else {
            arguments.addAll(0, List.of("-cp", joined.apply(environment.getOrDefault("CLASSPATH", "."))));
        }
        arguments.add(0, command);
        return new Line(arguments, Optional.of(share), arguments.size() - afterMain);
    }

    /** The word is a path, or an option with the path attached. */
    private static String extend(String word, UnaryOperator<String> change) {
        int start = word.startsWith("-") ? word.indexOf('=') + 1 : 0;
        return word.substring(0, start) + change.apply(word.substring(start));
    }

    /** A directory that has been sent comes before the node's own, which may have more than classes. */
    private String entryHere(String entry) {
        String folder = Shipment.tidy(OsText.resolve(program.directory(), entry)) + "/";
        for (Map.Entry<String, String> sent : node.shipped().entrySet()) {
            if (sent.getKey().startsWith(folder)
                    && sent.getValue().endsWith(sent.getKey().substring(folder.length() - 1))) {
                return sent.getValue()
                                .substring(
                                        0,
                                        sent.getValue().length() - sent.getKey().length() + folder.length()) + ":"
                        + here(entry);
            }
        }
        return here(entry);
    }

    /** An archive fits one build of Java, and jrun makes it with the daemon's. */
    private Optional<String> archiveFor(String command) {
        String archives = System.getProperty("jrun.archives");
        if (archives == null) {
            return Optional.empty();
        }
        String archive = OsText.resolve(archives, "rank.jsa");
        String java = command.contains("/")
                ? OsText.resolve(directory, command)
                : search().inPath(command).orElse("/");
        try {
            return Files.exists(Path.of(archive))
                            && Files.isSameFile(OsText.path(java), OsText.path(node.javaCommand()))
                    ? Optional.of(Path.of(archive).toAbsolutePath().toString())
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A name for one of the application's files that holds on this node, in the directory that the rank got. */
    private String here(String name) {
        String source = OsText.resolve(program.directory(), name);
        String sent = node.shipped().get(Shipment.tidy(source));
        if (sent != null) {
            return sent;
        }
        return directory.equals(program.directory()) && !name.startsWith("-") && !name.startsWith("@") ? name : source;
    }

    private String existing(String name) throws CannotStartException {
        String file = here(name);
        if (!Files.exists(OsText.path(OsText.resolve(directory, file)))) {
            throw Executables.absent("'" + name + "'", OsText.resolve(directory, file), " in " + program.directory());
        }
        return file;
    }
}
