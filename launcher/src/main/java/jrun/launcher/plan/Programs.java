package jrun.launcher.plan;

import static jrun.os.ExitStatus.NOT_EXECUTABLE;
import static jrun.os.ExitStatus.NOT_FOUND;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.launcher.cli.Awaited;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Invocation;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.Segment;
import jrun.launcher.cli.TextFile;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;
import jrun.os.Dialect;
import jrun.os.OsText;
import jrun.os.exec.CannotStartException;
import jrun.os.exec.Executables;
import jrun.os.exec.JavaArguments;
import jrun.os.exec.ProgramSearch;
import jrun.protocol.spec.JobSpec;
import jrun.protocol.spec.Program;
import jrun.protocol.spec.Shipment;

/** Describes each program for the daemons, and notes the files that it needs. */
final class Programs {

    private final Invocation in;
    private final Variables variables;
    private final List<Program> programs = new ArrayList<>();
    private final Shipments shipments;
    private final Options options;

    /** As torchrun does, a framework's job takes a Python script for a program. */
    private final boolean runsScripts;

    /** What runs, and what its references say of its dialect. */
    private record Found(Program.Executable executable, Optional<DialectSigns.Sign> sign) {}

    Programs(Command.Run run, Invocation in, Shipments shipments) throws UsageException {
        this.in = in;
        this.shipments = shipments;
        this.options = run.options();
        this.runsScripts = run.settings().framework().isPresent();
        this.variables = new Variables(run.options(), run.segments().get(0).options(), in.environment());
        for (Segment segment : run.segments()) {
            try {
                programs.add(describe(segment));
            } catch (UsageException e) {
                throw segment.locate(e);
            }
        }
    }

    List<Program> list() {
        return List.copyOf(programs);
    }

    List<String> warnings() {
        return variables.warnings();
    }

    private Program describe(Segment segment) throws UsageException {
        Options own = segment.options();
        Awaited.set(own.last(Option.DIRECTORY).map(Value::text).orElse(in.directory()));
        WorkingDirectory directory = WorkingDirectory.of(own, in);
        List<String> words = new ArrayList<>(segment.words());
        if (runsScripts && words.get(0).endsWith(".py")) {
            words.addAll(0, List.of(in.environment().getOrDefault("PYTHON_EXEC", "python3"), "-u"));
        }
        List<String> arguments = words.subList(1, words.size());
        Awaited.set(words.get(0));
        Found found = find(words.get(0), arguments, own, directory.name());
        Map<String, String> set = new LinkedHashMap<>(variables.setFor(own));
        newerJava().ifPresent(java -> set.put(JobSpec.RANK_JAVA_VARIABLE, java));
        return new Program(
                found.executable,
                List.copyOf(arguments),
                jvmOptions(own),
                directory.name(),
                directory.asked(),
                set,
                variables.inheritedBy(own),
                processSet(own),
                dialect(found));
    }

    /** Whether jrun's package mpi is to stay out of the way of the jar's own. */
    private boolean keepsOwnMpi(ApplicationJar jar) {
        return jar.ownMpi() && !jar.ownMpj() && !options.has(Option.DIALECT);
    }

    private Dialect dialect(Found found) throws UsageException {
        Optional<Dialect> chosen = options.dialect();
        DialectSigns.Sign sign = found.sign.orElse(null);
        if (chosen.isEmpty() || sign == null || !sign.certain()) {
            return chosen.orElse(sign != null ? sign.dialect() : Invocation.isMpjrun() ? Dialect.MPJ : Dialect.OMPI);
        }
        if ((chosen.get() == Dialect.OMPI) != (sign.dialect() == Dialect.OMPI)) {
            throw options.last(Option.DIALECT)
                    .orElseThrow()
                    .refusal(Text.quote(found.executable.name()) + " uses " + sign.call()
                            + ", which that dialect lacks; pass --dialect "
                            + sign.dialect().word() + ", or leave the option out");
        }
        return chosen.get();
    }

    /** That of {@code --java}, if this host has it too and the launcher's own might be too old for the ranks. */
    private Optional<String> newerJava() {
        return options.last(Option.JAVA)
                .map(Value::text)
                .filter(java -> java.startsWith("/")
                        && releaseOf(java) > Runtime.version().feature());
    }

    private static int releaseOf(String java) {
        try {
            Path file = OsText.path(java).toRealPath().resolve("../../release").normalize();
            Matcher version = Pattern.compile("JAVA_VERSION=\"(\\d{1,4})").matcher(Files.readString(file));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException notHere) {
            return 0;
        }
    }

    private static Optional<String> processSet(Options own) throws UsageException {
        Optional<Value> name = own.last(Option.PROCESS_SET);
        if (name.isPresent()
                && (name.get().text().isBlank() || name.get().text().contains(","))) {
            throw name.get().refusal("expected one name, with no comma");
        }
        return name.map(Value::text);
    }

    private static List<String> jvmOptions(Options own) throws UsageException {
        List<String> options = new ArrayList<>();
        for (Value option : own.all(Option.JVM_OPTION)) {
            if (options.isEmpty()
                    && !option.text().startsWith("-")
                    && !option.text().startsWith("@")) {
                throw option.refusal("expected one of Java's options, with its dash: -J-Xmx2g");
            }
            options.add(option.text());
        }
        own.all(Option.PROPERTY).forEach(property -> options.add("-D" + property.text()));
        return List.copyOf(options);
    }

    private Found find(String name, List<String> arguments, Options own, String directory) throws UsageException {
        Optional<Value> classPath = own.last(Option.CLASS_PATH);
        boolean isJar = name.toLowerCase(Locale.ROOT).endsWith(".jar");
        boolean isJava = name.equals("java") || name.endsWith("/java");
        if (name.isEmpty()) {
            throw new UsageException("the program's name is empty", NOT_FOUND);
        }
        if (classPath.isPresent() && (isJar || isJava)) {
            throw classPath
                    .get()
                    .refusal(
                            isJar
                                    ? "a jar's manifest gives its class path; or put the jar on -cp and name the class"
                                    : "put it after " + name + ", or name the main class in place of " + name);
        }
        if (isJar) {
            return jar(name, directory, own.isOn(Option.PRELOAD_BINARY));
        }
        if (name.endsWith(".java")) {
            shipments.addSource(requireFile("source file", name, directory));
        }
        if (classPath.isPresent() || name.endsWith(".java")) {
            List<String> entries =
                    classPath.isPresent() ? classPath(classPath.get().text(), directory) : List.of();
            return new Found(new Program.MainClass(name, entries), signOf(name, entries, directory));
        }
        if (Invocation.isMpjrun() && !isJava) {
            List<String> entries = classPath(in.environment().getOrDefault("CLASSPATH", "."), directory);
            return new Found(new Program.MainClass(name, entries), signOf(name, entries, directory));
        }
        List<String> searchPath = new ArrayList<>();
        for (Value path : own.all(Option.SEARCH_PATH)) {
            searchPath.addAll(List.of(path.text().split(":", -1)));
        }
        if (isJava) {
            return javaCommand(name, searchPath, arguments, directory);
        }
        return new Found(
                new Program.Native(
                        own.isOn(Option.PRELOAD_BINARY) ? preload(name, searchPath, directory) : name, searchPath),
                Optional.empty());
    }

    private Found jar(String name, String directory, boolean preload) throws UsageException {
        ApplicationJar jar;
        try {
            jar = shipments.addJar(
                    requireFile("jar", name, directory), preload ? Shipment.Kind.BINARY : Shipment.Kind.IF_MISSING);
        } catch (IOException e) {
            throw new UsageException("cannot read " + Text.quote(name) + " as a jar: " + TextFile.reason(e));
        }
        if (jar.mainClass().isEmpty()) {
            throw new UsageException("jar " + Text.quote(name) + " has no Main-Class in its manifest; name the class:"
                    + " jrun -cp " + OsText.quote(name) + " com.example.Main");
        }
        return new Found(new Program.Jar(name, keepsOwnMpi(jar)), jar.sign());
    }

    private Found javaCommand(String name, List<String> searchPath, List<String> arguments, String directory) {
        JavaArguments parts = JavaArguments.of(arguments);
        Program.Java plain = new Program.Java(name, searchPath, false);
        if (parts.mode() == JavaArguments.Mode.CLASS_PATH) {
            String path = parts.classPath().isPresent()
                    ? arguments.get(parts.classPath().getAsInt()).replaceFirst("^-[^=]*=", "")
                    : in.environment().getOrDefault("CLASSPATH", ".");
            return new Found(plain, signOf(arguments.get(parts.main()), entriesOf(path, directory), directory));
        } else if (parts.mode() == JavaArguments.Mode.JAR) {
            try {
                ApplicationJar jar = shipments.addJar(
                        OsText.resolve(directory, arguments.get(parts.main())), Shipment.Kind.IF_MISSING);
                return new Found(new Program.Java(name, searchPath, keepsOwnMpi(jar)), jar.sign());
            } catch (IOException e) {
                // The command is the user's own, and its jar may be on the nodes alone.
            }
        }
        return new Found(plain, Optional.empty());
    }

    private static Optional<DialectSigns.Sign> signOf(String main, List<String> classPath, String directory) {
        return main.endsWith(".java")
                ? DialectSigns.inSource(OsText.resolve(directory, main))
                : DialectSigns.inClass(
                        main,
                        classPath.stream()
                                .map(entry -> OsText.resolve(directory, entry))
                                .toList());
    }

    private List<String> classPath(String path, String directory) {
        List<String> entries = entriesOf(path, directory);
        for (String entry : entries) {
            shipments.addClassPathEntry(OsText.resolve(directory, entry), directory);
        }
        return entries;
    }

    /** With wildcards expanded, so that each jar can be sent to a node that lacks it. */
    private static List<String> entriesOf(String path, String directory) {
        List<String> entries = new ArrayList<>();
        for (String entry : path.split(":", -1)) {
            entries.addAll(entry.equals("*") || entry.endsWith("/*") ? jarsMatching(entry, directory) : List.of(entry));
        }
        return List.copyOf(entries);
    }

    private static List<String> jarsMatching(String wildcard, String directory) {
        Path folder = OsText.path(OsText.resolve(directory, wildcard.substring(0, wildcard.length() - 1)));
        List<String> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
            files.forEach(file -> jars.add(OsText.name(file)));
        } catch (IOException e) {
            return List.of(wildcard);
        }
        jars.sort(null);
        return jars.isEmpty() ? List.of(wildcard) : jars;
    }

    /** Looks where the ranks would, and then where jrun runs, since the ranks' directory may not exist here. */
    private String preload(String name, List<String> searchPath, String directory) throws UsageException {
        String from = Files.exists(OsText.path(OsText.resolve(directory, name))) ? directory : in.directory();
        try {
            return shipments.addFile(
                    new ProgramSearch(from, in.environment()).find(name, searchPath), Shipment.Kind.BINARY);
        } catch (CannotStartException e) {
            throw new UsageException("--preload-binary: " + e.getMessage(), e.status());
        }
    }

    private static String requireFile(String kind, String name, String directory) throws UsageException {
        String file = OsText.resolve(directory, name);
        Path path = OsText.path(file);
        String what = kind + " " + Text.quote(name);
        Awaited.set(file);
        if (!Files.exists(path)) {
            CannotStartException absent =
                    Executables.absent(what, file, name.startsWith("/") ? "" : " in " + directory);
            throw new UsageException(String.valueOf(absent.getMessage()), absent.status());
        }
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new UsageException(
                    "cannot read " + what + ": " + (Files.isRegularFile(path) ? "permission denied" : "not a file"),
                    NOT_EXECUTABLE);
        }
        return file;
    }
}
