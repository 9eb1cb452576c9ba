package jrun.testbed;

import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets one message that names it, and the contract's status. */
@SystemTest
class BadInputIT {
    @ParameterizedTest(name = "jrun {0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "-np 2                        | 2   | program",
                "-np -1 true                  | 2   | -1",
                "-np many true                | 2   | many",
                "--frobnicate true            | 2   | --frobnicate",
                "--hostfile nowhere true      | 2   | nowhere",
                "--hostfile /proc true        | 2   | /proc",
                "--kill-grace soon true       | 2   | soon",
                "-np 2 missing.jar            | 127 | missing.jar",
                "-np 2 missing-program        | 127 | missing-program",
                "-np 2 ./notes.txt            | 126 | notes.txt",
                "-np 2 headless.jar           | 2   | Main-Class",
                "-np 2 damaged.jar            | 2   | damaged.jar",
                "-np 2000000000 true          | 2   | ranks",
            })
    void onThisMachine(String arguments, int status, String named, Testbed testbed) {
        Site site = testbed.thisMachine();
        site.write("notes.txt", "not a program");
        site.write("damaged.jar", "not a jar");
        if (arguments.contains("headless")) {
            site.command("jar --create --file headless.jar notes.txt").run().assertSuccess();
        }

        site.jrun(arguments).run().assertFailure(status, named).assertLines();
    }

    @Test
    void aHostfileThatTheUserMayNotRead(Testbed testbed) {
        Site site = testbed.cluster();
        site.shell("umask 077; echo n1 >hosts").run().assertSuccess();

        site.jrun("--hostfile hosts true").as("bashuser").run().assertFailure(2, "hosts", "permission");
    }

    @ParameterizedTest(name = "jrun {0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "--oob-include 10.128.0.0/33 | 10.128.0.0/33 eth0 10.128.0.4",
                "--oob-include 10.300.0.0/16 | 10.300.0.0/16 eth0 10.128.0.4",
                "--oob-include ib*           | --oob-include eth0 10.128.0.4",
                "--oob-exclude eth0          | eth0 10.128.0.4",
                "--oob-ports 6000-5000       | 6000-5000",
                "--oob-ports 70000           | 70000",
                "--mca oob_tcp_if_include x9 | eth0 10.128.0.4",
            })
    void networkOptionsAreRefusedAtOnce(String options, String named, Testbed testbed) {
        testbed.cluster().jrun(options + " -H n1 true").run().assertFailure(2, named.split(" "));
    }
}
