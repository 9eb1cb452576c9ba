package jrun.launcher.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    void addClassPathEntry(String file) {
        Awaited.set(file);
        if (travels && Files.isRegularFile(OsText.path(file))) {
            try {
                ApplicationJar.read(file, Shipment.Kind.IF_MISSING, onClassPaths)
                        .files()
                        .forEach(this::add);
            } catch (IOException e) {
                // Java, too, passes over an entry that it cannot open.
            }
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

    private void add(Shipment file) {
        shipments.putIfAbsent(file.kind() + file.name() + '\0' + file.source(), file);
        if (travels) {
            stamps.put(file.source(), Stamp.of(file.source()));
        }
    }
}
