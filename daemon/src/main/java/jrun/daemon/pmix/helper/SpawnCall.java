package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.os.OsText;

/** libpmix's call for a spawn. Open MPI has made attributes of the user's info keys, and here they are keys again. */
final class SpawnCall {
    /** The fields of a {@code pmix_app_t}. */
    private static final int COMMAND = 0;

    private static final int ARGUMENTS = 8;
    private static final int ENVIRONMENT = 16;
    private static final int DIRECTORY = 24;
    private static final int COUNT = 32;
    private static final int INFOS = 40;
    private static final int INFO_COUNT = 48;
    private static final int APP_BYTES = 56;

    private SpawnCall() {}

    static Upcalls.Spawn through(Questions questions) {
        return (proc, jobInfos, jobInfoCount, apps, count, done, context) -> {
            Fields.Writer out = new Fields.Writer().number((int) count);
            for (long i = 0; i < count; i++) {
                write(apps.share(i * APP_BYTES), Info.all(jobInfos, jobInfoCount), out);
            }
            return questions.ask(HelperMessage.Kind.SPAWN, Proc.rankOf(proc), out.toBytes(), answer -> {
                try (Arena arena = new Arena()) {
                    Pointer namespace = arena.copyOf(new Proc(answer.text(), 0).toStruct());
                    Questions.callBack(done, answer.subject(), namespace, context);
                }
            });
        };
    }

    private static void write(Pointer app, List<Info> ofJob, Fields.Writer out) {
        List<String> command = new ArrayList<>(List.of(OsText.decode(Values.string(app.getPointer(COMMAND)))));
        Values.strings(app.getPointer(ARGUMENTS)).stream().skip(1).forEach(command::add);
        List<Info> infos = new ArrayList<>(ofJob);
        infos.addAll(Info.all(app.getPointer(INFOS), app.getLong(INFO_COUNT)));
        List<String> keys = new ArrayList<>();
        for (Info info : infos) {
            Optional<String> text = info.isFlag()
                    ? Optional.of(Boolean.toString(info.isOn()))
                    : info.text().map(OsText::decode);
            text.ifPresent(value -> keys.add(infoKey(info.key()) + "=" + value));
        }
        out.texts(command)
                .number(app.getInt(COUNT))
                .bytes(Values.string(app.getPointer(DIRECTORY)))
                .texts(Values.strings(app.getPointer(ENVIRONMENT)))
                .texts(keys);
    }

    private static String infoKey(String attribute) {
        return switch (attribute) {
            case "pmix.host" -> "host";
            case "pmix.hostfile" -> "hostfile";
            case "pmix.addhost" -> "add-host";
            case "pmix.addhostfile" -> "add-hostfile";
            case "pmix.wdir" -> "wdir";
            case "pmix.mapby" -> "map_by";
            case "pmix.rankby" -> "rank_by";
            case "pmix.bindto" -> "bind_to";
            case "pmix.ppr" -> "ppr";
            case "pmix.pset.nm" -> "pset";
            case "pmix.prefix" -> "ompi_prefix";
            case "pmix.preloadbin" -> "ompi_preload_binary";
            case "pmix.preloadfiles" -> "ompi_preload_files";
            default -> attribute;
        };
    }
}
