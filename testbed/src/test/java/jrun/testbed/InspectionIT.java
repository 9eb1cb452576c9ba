package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import jrun.testbed.harness.Alone;
import jrun.testbed.harness.Proc;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.Stage;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import jrun.testbed.harness.Wait;
import jrun.testbed.harness.Way;
import org.junit.jupiter.api.Test;

/** Seeing inside a job. These run in the cluster, where no job of anyone else's can show up. */
@SystemTest
class InspectionIT {
    @Test
    void psAndStacksFindTheStuckRankThroughATree(Testbed testbed) {
        Stage stage = Way.DEEP_TREE.stage(testbed);
        Site site = stage.site();
        Run job = stage.jrun("--stall-notice 10m programs.jar Stuck").start();

        String id = onlyJob(site, "running +3 +n\\[1-3]");
        String stacks = awaitListing(site, "--stacks", "(?s)rank 2 on n3.*waiting for.*tag 7.*ranks 0-1 on n\\[1-2].*");
        assertThat(Result.occurrences(stacks, "programs.Stuck.main")).isEqualTo(2);

        assertThat(site.jrun("--ps " + id).run().assertSuccess().out())
                .containsPattern("0 +n1 +\\d+ +in a fence +\\d+\\.\\d s +[1-9]\\d+ MiB")
                .containsPattern("2 +n3 +\\d+ +running");
        assertThat(site.jrun("--ps " + id + " --json").run().assertSuccess().out())
                .contains("\"host\" : \"n3\"", "\"state\" : \"in_fence\"", "\"residentBytes\"");
        assertThat(site.jrun("--ps --json").run().assertSuccess().out()).contains("\"id\" : " + id, "\"Stuck\"");

        assertThat(site.jrun("--ps").as("bashuser").run().assertStatus(0).lines())
                .hasSize(1);
        site.jrun("--stacks " + id).as("bashuser").run().assertFailure(2, "no job");

        assertThat(job.signalGroup("TERM").await().assertFailure(143).out()).isEmpty();
        site.jrun("--stacks").run().assertFailure(2, "no job");
    }

    @Test
    void manyRanksAreFoldedAndOnlyJvmsAreAskedForStacks(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("-np 40 sh -c", "[ $JRUN_RANK = 7 ] || exec sleep infinity")
                .start();

        String id = onlyJob(site, "running +40");
        awaitListing(site, "--ps " + id, "RANK.*\n0-6,8-39 +head +- +running.*\n7 +head +\\d+ +exited.*\n");
        site.jrun("--stacks")
                .run()
                .assertSuccess()
                .assertLines("ranks 0-6,8-39 on head: no stacks (a script, stopped, or no answer in time)");

        job.signalGroup("TERM").await().assertFailure(143, "TERM");
    }

    @Test
    void theLaunchersSocketIsRemovedEvenIfItsCleanerWasKilled(Testbed testbed) {
        Site site = testbed.cluster();
        Run job = site.jrun("-np 1 cat").start();
        onlyJob(site, "running +1");

        // A Ctrl-C does the same if it comes just when the cleaner starts.
        Proc cleaner = site.head()
                .process(
                        "the cleaner",
                        process -> process.parent().filter(Proc::isJava).isPresent()
                                && process.arguments().stream().anyMatch(word -> word.contains("/jrun-launcher-")));
        cleaner.signalGroup("KILL");
        Wait.until("the cleaner to be gone", () -> !cleaner.isAlive());
        assertThat(site.newFiles(site.head())).anyMatch(file -> file.toString().contains("/jrun-launcher-"));

        job.closeStdin().await().assertSuccess();
        assertThat(site.newFiles(site.head())).isEmpty();
    }

    @Test
    @Alone
    void theTimeLimitShowsTheStacksBeforeItKills(Testbed testbed) {
        testbed.thisMachine()
                .jrun("-np 2 --timeout 5s programs.jar Stuck")
                .run()
                .assertFailure(124, "rank 0 on", "in a fence", "tag 7", "programs.Stuck.main");
    }

    @Test
    void eventsTellTheJobsLife(Testbed testbed) throws Exception {
        Site site = testbed.thisMachine();

        site.jrun("--launcher fork -H a,b --keep-going --events life.jsonl sh -c", "exit $((JRUN_RANK * 3))")
                .run()
                .assertFailure(3, "rank 1");

        List<String> events = Files.readAllLines(site.file("life.jsonl")).stream()
                .map(line -> line.replaceFirst("^\\{\"time\":\"20[-\\d]+T[:.\\d]+Z\",", "{")
                        .replaceAll("\"pid\":\\d+", "PID")
                        .replaceAll("\"wall_millis\":\\d+,\"cpu_millis\":\\d+,\"peak_resident_bytes\":\\d+", "USAGE")
                        .replaceAll("\"id\":\"\\w+\"", "ID")
                        .replace('"', '\''))
                .toList();
        assertThat(events)
                .containsExactlyInAnyOrder(
                        "{'event':'daemon_up','host':'a'}",
                        "{'event':'daemon_up','host':'b'}",
                        "{'event':'job_started',ID,'ranks':2,'hosts':['a','b']}",
                        "{'event':'rank_started','rank':0,'host':'a',PID}",
                        "{'event':'rank_started','rank':1,'host':'b',PID}",
                        "{'event':'rank_ended','rank':0,'host':'a','status':0,'manner':'exited',USAGE}",
                        "{'event':'rank_ended','rank':1,'host':'b','status':3,'manner':'exited',USAGE}",
                        "{'event':'job_ended','status':3,'cause':'rank_failed',"
                                + "'messages':['rank 1 on b exited with status 3']}");
        assertThat(events.get(2)).contains("job_started");
        assertThat(events.get(7)).contains("job_ended");
    }

    @Test
    void anEventFileThatCannotBeWrittenIsAnError(Testbed testbed) {
        Site site = testbed.thisMachine();

        site.jrun("-np 1 --events nowhere/life true").run().assertFailure(2, "--events", "nowhere/life");
        site.jrun("-np 1 --events /dev/full true").run().assertFailure(125, "No space left");
    }

    @Test
    void timingNamesEachPhaseAndItsSlowestHost(Testbed testbed) {
        Result result = testbed.cluster().jrun("-H n1 --timing true").run().assertStatus(0);

        assertThat(result.out()).isEmpty();
        assertThat(result.err())
                .containsPattern("starting daemons +\\d+ +n1 \\(login \\d+ ms, Java \\d+ ms\\)")
                .containsPattern("ranks running +\\d+ +n1 \\(rank 0\\)")
                .containsPattern("total +[1-9]\\d+");
    }

    private static String onlyJob(Site site, String row) {
        String listing = awaitListing(site, "--ps", "JOB.*\n\\d+ +job +" + row + " .*\n");
        return listing.lines().toList().get(1).split(" ", 2)[0];
    }

    static String awaitListing(Site site, String options, String pattern) {
        return Wait.forValue(
                "jrun " + options + " to show " + pattern,
                () -> Optional.of(site.jrun(options).run().out()).filter(listing -> listing.matches(pattern)));
    }
}
