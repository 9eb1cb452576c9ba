package jrun.daemon.pmix;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.daemon.pmix.helper.Fields;
import jrun.daemon.pmix.helper.HelperMessage;
import jrun.daemon.pmix.helper.Proc;
import jrun.daemon.wireup.Requests;
import jrun.os.OsText;
import jrun.protocol.JobChannel;
import jrun.protocol.JobOutline;
import jrun.protocol.MpiLibrary;
import jrun.protocol.Reply;
import jrun.protocol.Request;

/** Turns the spawns and names that come from libpmix into requests to the launcher, and the replies into answers. */
final class RankRequests {
    /** By which Open MPI tells the new ranks that they have a parent to meet. */
    private static final String PARENT_PORT = "OMPI_PARENT_PORT";

    private final JobChannel channel;
    private final Requests requests;
    private final Namespaces namespaces;
    private final Consumer<HelperMessage> helper;
    private final BiPredicate<String, String> isSupplied;

    /** @param isSupplied whether a variable has a value that jrun has chosen for this job's ranks */
    RankRequests(
            JobChannel channel,
            Requests requests,
            Namespaces namespaces,
            Consumer<HelperMessage> helper,
            BiPredicate<String, String> isSupplied) {
        this.isSupplied = isSupplied;
        this.channel = channel;
        this.requests = requests;
        this.namespaces = namespaces;
        this.helper = helper;
    }

    void spawn(HelperMessage question, Library library, Runnable started) {
        Fields.Reader in = new Fields.Reader(question.data());
        List<Request.App> apps = new ArrayList<>();
        for (int left = in.number(); left > 0; left--) {
            apps.add(app(in, channel.directoryOf(question.subject())));
        }
        boolean meets = apps.stream()
                .allMatch(app ->
                        app.variables().containsKey(PARENT_PORT) && !app.info().containsKey("pmix.nonpmi"));
        Request spawn =
                new Request.Spawn(apps, meets ? Optional.of(MpiLibrary.OPEN_MPI) : Optional.empty(), library.toKeys());
        ask("MPI_Comm_spawn", question, spawn, reply -> {
            JobOutline child = ((Reply.Described) reply).job();
            namespaces.add(child);
            started.run();
            return OsText.encode(child.namespace());
        });
    }

    void publish(HelperMessage question) {
        Fields.Reader in = new Fields.Reader(question.data());
        Request publish =
                new Request.Publish(in.text(), new Request.Datum(in.number(), in.bytes()), in.flag(), in.flag());
        ask("MPI_Publish_name", question, publish, done -> new byte[0]);
    }

    void unpublish(HelperMessage question) {
        Request unpublish = new Request.Unpublish(Optional.of(question.text()).filter(name -> !name.isEmpty()));
        ask("MPI_Unpublish_name", question, unpublish, done -> new byte[0]);
    }

    /** The two sides of an accept and a connect find each other by names that are made of the port's. */
    void lookUp(HelperMessage question) {
        Fields.Reader in = new Fields.Reader(question.data());
        String name = in.text();
        Duration patience = Duration.ofSeconds(in.number());
        String port = name.substring(0, Math.max(0, name.lastIndexOf(':')));
        String call = "MPI_Lookup_name";
        String awaited = "for someone to publish '" + name + "'";
        if (!patience.isZero() && name.endsWith(":accept")) {
            call = "MPI_Comm_connect";
            awaited = "in MPI_Comm_connect, for someone to accept on the port " + port;
        } else if (!patience.isZero() && name.endsWith(":connect")) {
            call = "MPI_Comm_accept";
            awaited = "in MPI_Comm_accept or MPI_Comm_spawn, for someone to connect to the port " + port;
        }
        ask(call, question, new Request.Lookup(name, patience, awaited), reply -> {
            Reply.Found found = (Reply.Found) reply;
            return new Proc(JobOutline.namespaceOf(found.ownerId()), found.ownerRank())
                    .write(new Fields.Writer())
                    .text(name)
                    .number(found.value().type())
                    .bytes(found.value().bytes())
                    .toBytes();
        });
    }

    private void ask(String call, HelperMessage question, Request request, Function<Reply, byte[]> result) {
        requests.askFor(call, question.subject(), request, reply -> {
            int status = Status.of(reply);
            byte[] data = status == Status.SUCCESS ? result.apply(reply) : new byte[0];
            helper.accept(new HelperMessage(HelperMessage.Kind.ANSWER, question.request(), status, data));
        });
    }

    private Request.App app(Fields.Reader in, String ownDirectory) {
        List<String> command = in.texts();
        int count = in.number();
        String directory = in.text();
        Map<String, String> variables = pairs(in.texts());
        // libpmix adds all of the caller's parameters. Those that are for one job or host are not the user's.
        variables
                .entrySet()
                .removeIf(variable -> variable.getKey().startsWith("OMPI_MCA_orte_")
                        || isSupplied.test(variable.getKey(), variable.getValue()));
        Map<String, String> info = pairs(in.texts());
        // With the key wdir, the directory is that, as the user wrote it.
        boolean isCallers = directory.startsWith("/") && !info.containsKey("wdir");
        return new Request.App(command, count, isCallers ? directory : ownDirectory, variables, info);
    }

    private static Map<String, String> pairs(List<String> entries) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String entry : entries) {
            String[] pair = entry.split("=", 2);
            if (pair.length == 2) {
                pairs.put(pair[0], pair[1]);
            }
        }
        return pairs;
    }
}
