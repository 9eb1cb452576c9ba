package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jrun.daemon.pmix.helper.HelperMessage.Kind;
import jrun.os.OsText;
import jrun.protocol.Request;
import org.jspecify.annotations.Nullable;

/** libpmix's calls for published names. One may be about several, and the daemon is asked about each. */
final class NameCalls {
    private static final int RANGE_NAMESPACE = 3;
    private static final int PERSIST_FIRST_READ = 1;

    /** A {@code pmix_pdata_t} is a process, a key and a value. */
    private static final int PDATA_VALUE_OFFSET = 776;

    private static final int PDATA_BYTES = PDATA_VALUE_OFFSET + Values.BYTES;

    private final Questions questions;

    NameCalls(Questions questions) {
        this.questions = questions;
    }

    int publish(Pointer proc, @Nullable Pointer infos, long count, Pointer done, long context) {
        List<Info> given = Info.all(infos, count);
        boolean jobOnly = Info.find(given, "pmix.range").map(Info::code).orElse(0) == RANGE_NAMESPACE;
        boolean once = Info.find(given, "pmix.persist").map(Info::code).orElse(0) == PERSIST_FIRST_READ;
        List<byte[]> names = new ArrayList<>();
        for (Info info : given) {
            if (!info.key().startsWith("pmix.")) {
                Optional<Request.Datum> value = Values.read(info.value());
                if (value.isEmpty()) {
                    return LibPmix.NOT_SUPPORTED;
                }
                names.add(new Fields.Writer()
                        .text(info.key())
                        .number(value.get().type())
                        .bytes(value.get().bytes())
                        .flag(jobOnly)
                        .flag(once)
                        .toBytes());
            }
        }
        return names.isEmpty() ? LibPmix.DONE : change(Kind.PUBLISH, proc, names, done, context);
    }

    int unpublish(
            Pointer proc, @Nullable Pointer keys, @Nullable Pointer infos, long count, Pointer done, long context) {
        List<byte[]> names = Values.strings(keys).stream().map(OsText::encode).toList();
        return change(Kind.UNPUBLISH, proc, names.isEmpty() ? List.of(new byte[0]) : names, done, context);
    }

    int lookup(Pointer proc, @Nullable Pointer keys, @Nullable Pointer infos, long count, Pointer done, long context) {
        List<Info> given = Info.all(infos, count);
        boolean waits = Info.find(given, "pmix.wait").map(Info::isOn).orElse(false);
        int limit = Info.find(given, "pmix.timeout").map(Info::number).orElse(0);
        int seconds = !waits ? 0 : limit > 0 ? limit : Integer.MAX_VALUE;
        List<byte[]> names = Values.strings(keys).stream()
                .map(key -> new Fields.Writer().text(key).number(seconds).toBytes())
                .toList();
        return names.isEmpty()
                ? LibPmix.NOT_FOUND
                : questions.askAll(Kind.LOOKUP, Proc.rankOf(proc), names, answers -> giveFound(answers, done, context));
    }

    private int change(Kind kind, Pointer proc, List<byte[]> names, Pointer done, long context) {
        return questions.askAll(
                kind, Proc.rankOf(proc), names, answers -> Questions.callBack(done, worst(answers), context));
    }

    private static void giveFound(List<HelperMessage> answers, Pointer done, long context) {
        List<HelperMessage> found = answers.stream()
                .filter(answer -> answer.subject() == LibPmix.SUCCESS)
                .toList();
        try (Arena arena = new Arena()) {
            ByteBuffer all = Arena.struct(found.size() * PDATA_BYTES);
            for (int i = 0; i < found.size(); i++) {
                Fields.Reader in = new Fields.Reader(found.get(i).data());
                all.position(i * PDATA_BYTES).put(Proc.read(in).toStruct()).put(in.bytes());
                all.put(
                        i * PDATA_BYTES + PDATA_VALUE_OFFSET,
                        Values.toStruct(new Request.Datum(in.number(), in.bytes()), arena));
            }
            Questions.callBack(
                    done,
                    found.isEmpty() ? worst(answers) : LibPmix.SUCCESS,
                    found.isEmpty() ? null : arena.copyOf(all),
                    (long) found.size(),
                    context);
        }
    }

    private static int worst(List<HelperMessage> answers) {
        return answers.stream().mapToInt(HelperMessage::subject).min().orElseThrow();
    }
}
