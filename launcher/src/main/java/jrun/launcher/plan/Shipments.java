package jrun.launcher.plan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jrun.launcher.cli.Awaited;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.launcher.text.Text;
import jrun.os.OsText;
import jrun.os.Stamp;
import jrun.protocol.spec.Shipment;

/** The files that a job's hosts may need, each once. They are added by their absolute names. */
final class Shipments {
    /** Of one directory. Each file costs every daemon a line of the launch, and a node that lacks it a request. */
    private static final int MAX_FILES = 2000;

    private static final int MAX_LOOKED_AT = 20_000;
    private static final long MAX_BYTES = 256 << 20;

    private final boolean travels;
    private final Map<String, Shipment> shipments = new LinkedHashMap<>();
    private final Map<String, String> stamps = new HashMap<>();
    private final Set<String> onClassPaths = new HashSet<>();

    /** @param travels whether the job may have a host that lacks them */
    Shipments(boolean travels) {
        this.travels = travels;
    }

    List<Shipment> shipments() {
        return List.copyOf(shipments.values());
    }

    Map<String, String> stamps() {
        return Map.copyOf(stamps);
    }

    /** Returns the name under which it is shipped. */
    String addFile(String file, Shipment.Kind kind) {
        String name = Shipment.tidy(file);
        if (file.contains("/../")) {
            // After a link, the parent is not the one that the name shows.
            int slash = file.lastIndexOf('/');
            String source = Symlinks.either(name, Symlinks.real(file.substring(0, slash)) + file.substring(slash));
            add(new Shipment(kind == Shipment.Kind.IF_MISSING ? name : source, source, kind));
            return source;
        }
        add(new Shipment(name, kind));
        return name;
    }

    ApplicationJar addJar(String file, Shipment.Kind kind) throws IOException {
        ApplicationJar jar = ApplicationJar.read(file, kind, new HashSet<>());
        jar.files().forEach(this::add);
        return jar;
    }

    /** A class path may have hundreds of jars, so they are opened only if they may have to be sent. */
    void addClassPathEntry(String file, String workingDirectory) {
        Awaited.set(file);
        if (travels && Files.isDirectory(OsText.path(file))) {
            // The working directory holds the user's data and results too.
            addTree(
                    file,
                    OsText.path(Shipment.tidy(workingDirectory)).startsWith(OsText.path(Shipment.tidy(file)))
                            ? ".class"
                            : "");
        } else if (travels && Files.isRegularFile(OsText.path(file))) {
            try {
                ApplicationJar.read(file, Shipment.Kind.IF_MISSING, onClassPaths)
                        .files()
                        .forEach(this::add);
            } catch (IOException e) {
                // Java, too, passes over an entry that it cannot open.
            }
        }
    }

    /** With the other sources of its tree, which Java 22 and later compile as they are needed. */
    void addSource(String file) {
        String source = addFile(file, Shipment.Kind.IF_MISSING);
        if (!travels) {
            return;
        }
        try (Stream<String> lines = Files.lines(OsText.path(source), StandardCharsets.ISO_8859_1)) {
            String folders = lines.filter(line -> line.matches("\\s*package\\s+[\\w.]+\\s*;.*"))
                    .findFirst()
                    .map(line -> "/" + line.strip().split("[\\s;]+", -1)[1].replace('.', '/'))
                    .orElse("");
            String directory = source.substring(0, source.lastIndexOf('/'));
            addTree(
                    directory.substring(0, directory.length() - (directory.endsWith(folders) ? folders.length() : 0))
                            + "/",
                    ".java");
        } catch (IOException | UncheckedIOException e) {
            // Java will say what is wrong with it.
        }
    }

    void addPreloaded(Options options, String directory) throws UsageException {
        Map<String, String> byBaseName = new HashMap<>();
        for (Value list : options.all(Option.PRELOAD_FILES)) {
            for (String name : list.items()) {
                Value item = list.as(Option.PRELOAD_FILES, name);
                String file = OsText.resolve(directory, name);
                Awaited.set(file);
                Path path = OsText.path(file);
                if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                    throw item.refusal(Files.exists(path) ? "not a file that can be read" : "no such file");
                }
                String shipped = addFile(file, Shipment.Kind.FILE);
                String other = byBaseName.put(shipped.substring(shipped.lastIndexOf('/')), shipped);
                if (other != null && !other.equals(shipped)) {
                    throw item.refusal("it would overwrite " + Text.quote(other) + " in the working directory");
                }
            }
        }
    }

    /** Adds the files whose names end so, unless the tree is too large. Nodes then need their own copy of it. */
    private void addTree(String root, String suffix) {
        List<Path> files = new ArrayList<>();
        Deque<Path> pending = new ArrayDeque<>(List.of(OsText.path(Shipment.tidy(root))));
        long bytes = 0;
        for (int seen = 0; !pending.isEmpty(); ) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(pending.remove())) {
                for (Path entry : entries) {
                    String name = entry.getFileName().toString();
                    if (name.endsWith(suffix) && Files.isRegularFile(entry) && Files.isReadable(entry)) {
                        files.add(entry);
                        bytes += Files.size(entry);
                    } else if ((suffix.isEmpty() || isPackageName(name))
                            && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                        pending.add(entry);
                    }
                    if (++seen > MAX_LOOKED_AT || files.size() > MAX_FILES || bytes > MAX_BYTES) {
                        return;
                    }
                }
            } catch (IOException | DirectoryIteratorException e) {
                // Java could not read it either.
            }
        }
        // A directory of settings alone may differ between hosts on purpose.
        if (!suffix.isEmpty() || files.stream().anyMatch(file -> file.toString().endsWith(".class"))) {
            files.stream().sorted().forEach(file -> add(new Shipment(OsText.name(file), Shipment.Kind.IF_MISSING)));
        }
    }

    private static boolean isPackageName(String name) {
        return name.chars().allMatch(Character::isJavaIdentifierPart);
    }

    private void add(Shipment file) {
        shipments.putIfAbsent(file.kind() + file.name() + '\0' + file.source(), file);
        if (travels) {
            stamps.put(file.source(), Stamp.of(file.source()));
        }
    }
}
