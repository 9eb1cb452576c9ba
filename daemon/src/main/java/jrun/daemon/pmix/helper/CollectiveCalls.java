package jrun.daemon.pmix.helper;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jrun.os.OsText;
import jrun.protocol.Request;
import org.jspecify.annotations.Nullable;

/** libpmix's calls for what a set of processes does together. To the daemon, each is a fence. */
final class CollectiveCalls {
    private static final int CONSTRUCT = 0;
    private static final String ENDPOINTS = "pmix.grp.endpt";

    private final Questions questions;
    private final Loans loans;

    CollectiveCalls(Questions questions, Loans loans) {
        this.questions = questions;
        this.loans = loans;
    }

    int fence(
            Pointer procs,
            long count,
            long infos,
            long infoCount,
            @Nullable Pointer data,
            long size,
            Pointer done,
            long context) {
        return enter(
                Collective.Call.FENCE,
                "",
                list(procs, count),
                Values.copy(data, size),
                answer -> loans.giveData(
                        answer.subject(),
                        answer.subject() == LibPmix.SUCCESS ? gathered(answer).bytes() : new byte[0],
                        done,
                        context));
    }

    Upcalls.Connection connection(Collective.Call call) {
        return (procs, count, infos, infoCount, done, context) -> enter(
                call,
                "",
                list(procs, count),
                new byte[0],
                answer -> Questions.callBack(done, answer.subject(), context));
    }

    int group(
            int operation,
            Pointer name,
            Pointer procs,
            long count,
            @Nullable Pointer directives,
            long directiveCount,
            Pointer done,
            long context) {
        List<Proc> members = list(procs, count);
        List<Info> given = Info.all(directives, directiveCount);
        if (Info.find(given, "pmix.grp.lcl").map(Info::isOn).orElse(false)) {
            // libpmix has done it all itself. It may say so more than once, and crashes on a second callback.
            return LibPmix.DONE;
        }
        byte[] endpoints = Info.find(given, ENDPOINTS)
                .flatMap(info -> Values.read(info.value()))
                .map(Request.Datum::bytes)
                .orElse(new byte[0]);
        String tag = (operation == CONSTRUCT ? "+" : "-") + OsText.decode(Values.string(name));
        return enter(Collective.Call.GROUP, tag, members, endpoints, answer -> {
            Infos results = new Infos(new Arena());
            if (answer.subject() == LibPmix.SUCCESS && operation == CONSTRUCT) {
                Fields.Reader in = gathered(answer);
                byte[] all = in.bytes();
                results.size("pmix.grp.ctxid", in.number()).processes("pmix.grp.mbrs", members);
                if (all.length > 0) {
                    results.bytes(ENDPOINTS, all);
                }
            }
            loans.giveInfos(answer.subject(), results, done, context);
        });
    }

    private int enter(Collective.Call call, String tag, List<Proc> members, byte[] data, Consumer<HelperMessage> then) {
        return questions.ask(HelperMessage.Kind.FENCE, 0, new Collective(call, tag, members, data).toBytes(), then);
    }

    private static Fields.Reader gathered(HelperMessage answer) {
        return new Fields.Reader(answer.data());
    }

    private static List<Proc> list(Pointer procs, long count) {
        List<Proc> all = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            all.add(Proc.at(procs, i));
        }
        return all;
    }
}
