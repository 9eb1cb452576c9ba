package jrun.daemon.pmix;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jrun.daemon.pmix.helper.Fields;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.pmix.helper.StructLayout;
import jrun.daemon.wireup.Requests;
import jrun.protocol.JobOutline;
import jrun.protocol.JobReport;
import jrun.protocol.Reply;
import jrun.protocol.Request;

/** The jobs that one PMIx server knows of. It is told of another before any answer that names it. */
final class Namespaces {
    private final Requests requests;
    private final Consumer<HelperMessage> helper;
    private final Map<String, JobOutline> known = new HashMap<>();

    Namespaces(Requests requests, Consumer<HelperMessage> helper) {
        this.requests = requests;
        this.helper = helper;
    }

    /** The server is told of it at its start. */
    void addOwn(JobOutline own) {
        known.put(own.namespace(), own);
    }

    void add(JobOutline job) {
        if (known.putIfAbsent(job.namespace(), job) == null) {
            helper.accept(new HelperMessage(
                    HelperMessage.Kind.INTRODUCE,
                    0,
                    0,
                    StructLayout.of(job).write(new Fields.Writer()).toBytes()));
        }
    }

    /** Gives {@code then} the jobs by their namespaces, at once if all are known, or {@code refused} the reason. */
    void resolve(Set<String> namespaces, Consumer<Map<String, JobOutline>> then, Consumer<String> refused) {
        for (String namespace : namespaces) {
            if (!known.containsKey(namespace)) {
                requests.ask(JobReport.Asked.NODE, new Request.Describe(JobOutline.uniqueIdOf(namespace)), reply -> {
                    if (reply instanceof Reply.Described described
                            && described.job().namespace().equals(namespace)) {
                        add(described.job());
                        resolve(namespaces, then, refused);
                    } else {
                        refused.accept(
                                "the other job has ended, or is under another jrun; jobs can meet only in one pool");
                    }
                });
                return;
            }
        }
        then.accept(known);
    }

    Optional<JobOutline> find(int job) {
        return known.values().stream().filter(other -> other.job() == job).findFirst();
    }

    void onEnded(int job) {
        find(job).ifPresent(other -> {
            known.remove(other.namespace());
            helper.accept(HelperMessage.saying(HelperMessage.Kind.FORGET, 0, other.namespace()));
        });
    }
}
