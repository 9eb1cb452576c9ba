package jrun.testbed.docs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Run;
import jrun.testbed.harness.Site;

/**
 * One bash, so that variables and background jobs last from one example to the next. It is an ordinary user's, since
 * root in the cluster could write this machine's files.
 */
final class Shell {
    private final Site site;
    private final Run bash;
    private int commands;
    private int status;

    Shell(Site site) {
        this.site = site;
        bash = site.command("bash")
                .as("bashuser")
                .env("HOME", site.directory())
                .env("JAVA_HOME", Checkout.JAVA_HOME.toString())
                .fixture()
                .start();
        // The examples are written for the top of a checkout, and the real one is not to be written to.
        run("ln -s " + Site.CLUSTER_CHECKOUT + "/{bin,examples,launcher} .");
    }

    /** The output gets a file of its own, which a background job goes on writing. */
    void run(String command) {
        commands++;
        bash.type("(exit " + status + "); { " + command + "\n} </dev/null &>'" + site.directory() + "/" + outputName()
                + "'; echo \"command " + commands + ": $?.\"\n");
        Pattern ending = Pattern.compile("command " + commands + ": (\\d+)\\.");
        Matcher ended = ending.matcher(bash.awaitOut(ending).out());
        status = Integer.parseInt(ended.results().findFirst().orElseThrow().group(1));
    }

    int status() {
        return status;
    }

    /** Both streams of the last command so far, without the notice that a launch is slow. */
    String output() {
        return new Result(status, "", Io.read(site.file(outputName()))).complaints();
    }

    /** Ends the background jobs too. */
    void exit() {
        bash.type("kill $(jobs -p) 2>/dev/null; wait\n").closeStdin().await();
    }

    private String outputName() {
        return ".output-" + commands;
    }
}
