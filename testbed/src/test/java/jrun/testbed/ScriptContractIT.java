package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import org.junit.jupiter.api.Test;

/** What scripts got from jrun 0.1.0 is still there: the ranks' variables, and the fields and words of the JSON. */
@SystemTest
class ScriptContractIT {
    private static final String RECORD = "testbed/src/test/resources/script-contract-0.1.0.txt";

    /** The fields whose values are fixed words, which scripts compare. */
    private static final Set<String> WORDS =
            Set.of("event", "manner", "cause", "type", "state", "launcher", "stage", "outcome");

    @Test
    void ranksGetEveryVariable(Testbed testbed) throws IOException {
        List<String> lines = testbed.thisMachine()
                .jrun("--launcher fork -H a:2,b:2 --oversubscribe -np 6 sh -c", "[ $JRUN_RANK != 4 ] || env")
                .run()
                .assertSuccess()
                .lines();

        // The record gives a value only where it is the same in every run.
        Set<String> seen = new TreeSet<>(lines);
        lines.forEach(line -> seen.add(line.replaceFirst("=.*", "")));
        assertRecorded("variable", seen);
    }

    @Test
    void eventsKeepTheirFieldsAndWords(Testbed testbed) throws IOException {
        Site site = testbed.thisMachine();
        Set<String> seen = new TreeSet<>();

        for (String job : List.of(
                "--launcher fork -H a true",
                "-np 1 false",
                "--oversubscribe -np 4 programs.jar Odd abort",
                "--launcher fork -H a no-such-program",
                "-np 1 --timeout 100ms sleep infinity",
                "--launcher fork -H a --callback-timeout 1ms true")) {
            site.jrun("--events events.jsonl " + job).run();
            addEvents(site, seen);
        }
        site.jrun("--events events.jsonl --launcher fork -H a sh -c", "kill -KILL $PPID")
                .run();
        addEvents(site, seen);
        site.jrun("--events events.jsonl -np 1 sh -c", "echo up; exec sleep infinity")
                .start()
                .awaitOut("up")
                .signalGroup("TERM")
                .await();
        addEvents(site, seen);

        assertRecorded("events", seen);
    }

    @Test
    void listingsKeepTheirFieldsAndWords(Testbed testbed) {
        Site site = testbed.thisMachine();
        Run job = site.jrun("--oversubscribe -np 1 true : -np 1 sleep infinity").start();
        Run stuck = site.jrun("--oversubscribe -np 2 programs.jar Stuck").start();
        Run pool = site.jrun("--pool -H localhost:2 -- sh -c", "jrun -np 2 sleep infinity & jrun -np 2 sleep infinity")
                .start();

        awaitRecorded("ps", site, "--ps --json");
        awaitRecorded("ps-job", site, "--ps " + job.launcher().pid() + " --json");
        awaitRecorded("ps-stuck", site, "--ps " + stuck.launcher().pid() + " --json");

        job.signalGroup("TERM").await();
        stuck.signalGroup("TERM").await();
        pool.signalGroup("TERM").await();
    }

    @Test
    void theDoctorKeepsItsFieldsAndWords(Testbed testbed) throws IOException {
        String json = testbed.thisMachine()
                .jrun("--doctor --json --launcher fork -H a,b --radix 1")
                .run()
                .assertStatus(0)
                .out();

        assertRecorded("doctor", shapeOf(json));
    }

    @Test
    void theDoctorKeepsItsFieldsForAHostThatFails(Testbed testbed) throws IOException {
        String json = testbed.thisMachine()
                .jrun("--doctor --json --launcher fork -H a --java /no/such/java")
                .run()
                .out();

        assertRecorded("doctor-failed", shapeOf(json));
    }

    @Test
    void theDoctorKeepsItsFieldsOverSsh(Testbed testbed) throws IOException {
        String json = testbed.cluster().jrun("--doctor --json -H n1").run().out();

        assertRecorded("doctor-ssh", shapeOf(json));
    }

    private static void addEvents(Site site, Set<String> seen) throws IOException {
        for (String line : Files.readAllLines(site.file("events.jsonl"))) {
            String event = line.replaceFirst(".*\"event\":\"(\\w+)\".*", "$1");
            shapeOf(line).forEach(fact -> seen.add(event + fact));
        }
    }

    private static void awaitRecorded(String source, Site site, String options) {
        await().atMost(Wait.DEADLINE)
                .pollInSameThread()
                .untilAsserted(() ->
                        assertRecorded(source, shapeOf(site.jrun(options).run().out())));
    }

    private static void assertRecorded(String source, Set<String> seen) throws IOException {
        List<String> recorded = Files.readAllLines(Checkout.ROOT.resolve(RECORD)).stream()
                .filter(line -> line.startsWith(source + " "))
                .map(line -> line.substring(source.length() + 1))
                .toList();
        assertThat(recorded).as(source).isNotEmpty().isSubsetOf(seen);
    }

    /** Each value's path and type, as in {@code .hosts[].ok boolean}. A fixed word stands in place of its type. */
    private static Set<String> shapeOf(String json) throws IOException {
        Set<String> facts = new TreeSet<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                JsonStreamContext context = parser.getParsingContext();
                String path = pathOf(token.isStructStart() ? context.getParent() : context);
                boolean isWord = WORDS.contains(path.substring(path.lastIndexOf('.') + 1));
                String type = switch (token) {
                    case START_OBJECT -> "object";
                    case START_ARRAY -> "array";
                    case VALUE_STRING -> isWord ? '"' + parser.getText() + '"' : "string";
                    case VALUE_NUMBER_INT -> "integer";
                    case VALUE_TRUE, VALUE_FALSE -> "boolean";
                    case VALUE_NULL -> "null";
                    default -> "";
                };
                if (!type.isEmpty() && !path.isEmpty()) {
                    facts.add(path + " " + type);
                }
            }
        }
        return facts;
    }

    private static String pathOf(JsonStreamContext context) {
        return context.inRoot()
                ? ""
                : pathOf(context.getParent()) + (context.inArray() ? "[]" : "." + context.getCurrentName());
    }
}
