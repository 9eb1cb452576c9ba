package jrun.launcher.placement;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.daemon.files.Stamp;
import jrun.daemon.os.OsText;
import jrun.daemon.spec.Shipment;
import jrun.launcher.options.Awaited;
import jrun.launcher.options.Option;
import jrun.launcher.options.Options;
import jrun.launcher.options.Text;
import jrun.launcher.options.UsageException;
import jrun.launcher.options.Value;

/** The files that a job's hosts may need, each once. They are added by their absolute names. */
final class Cargo {
    private final boolean travels;
    private final Map<String, Shipment> shipments = new LinkedHashMap<>();
    private final Map<String, String> stamps = new HashMap<>();
    private final Set<String> onClassPaths = new HashSet<>();

    /** @param travels whether the job may have a host that lacks them */
    Cargo(boolean travels) {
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
            String source = Links.either(name, Links.real(file.substring(0, slash)) + file.substring(slash));
            add(new Shipment(kind == Shipment.Kind.IF_MISSING ? name : source, source, kind));
            return source;
        }
        add(new Shipment(name, kind));
        return name;
    }

    ApplicationJar addJar(String file, Shipment.Kind kind) throws IOException {
        return add(ApplicationJar.read(file, kind, new HashSet<>()));
    }

    /** A class path may have hundreds of jars, so they are opened only if they may have to be sent. */
    void addClassPathEntry(String file) {
        Awaited.note(file);
        if (travels && Files.isRegularFile(OsText.path(file))) {
            try {
                add(ApplicationJar.read(file, Shipment.Kind.IF_MISSING, onClassPaths));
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
                Awaited.note(file);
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

    private ApplicationJar add(ApplicationJar jar) {
        for (Shipment file : jar.files()) {
            add(file);
        }
        return jar;
    }

    private void add(Shipment file) {
        shipments.putIfAbsent(file.kind() + file.name() + '\0' + file.source(), file);
        if (travels) {
            stamps.put(file.source(), Stamp.of(file.source()));
        }
    }
}
