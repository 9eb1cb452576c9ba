package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.testbed.harness.Host;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/** The code that runs is the code that was launched. */
@SystemTest
class RightCodeIT {
    /** Each host has a /tmp of its own. */
    private static final String INSTALL =
            "mkdir -p /tmp/own/{bin,lib} && cp " + Site.CLUSTER_CHECKOUT + "/bin/jrun /tmp/own/bin && cp "
                    + Site.CLUSTER_CHECKOUT + "/launcher/target/lib/*.{jar,bash} /tmp/own/lib";

    private static final String WHICH_JRUN = "/tmp/own/bin/jrun -H n1 sh -c 'echo ${JRUN_CLASSPATH%%/jrun-api.jar*}'";

    @Test
    void aNodesOwnJarIsUsedOnlyIfItIsTheSame(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell("""
                        trap 'rm /tmp/app.*; ssh n1 rm /tmp/app.*' EXIT
                        for version in 1 2; do
                          echo "class V { public static void main(String[] a) {
                            System.out.println($version + System.getProperty(\\"java.class.path\\")); } }" >V.java
                          javac V.java && jar c0fe v$version.jar V V.class
                        done
                        cp v2.jar /tmp/app.jar && touch -r /tmp/app.jar v1.jar
                        ssh n1 cp -p $PWD/v2.jar /tmp/app.jar && jrun -H n1 /tmp/app.jar
                        ssh n1 cp -p $PWD/v1.jar /tmp/app.jar
                        jrun -H n1 /tmp/app.jar | sed 's,/.*/\\.cache/.*, sent,'
                        """).run().assertSuccess().assertLines("2/tmp/app.jar", "2 sent");
    }

    @Test
    void aNodesOwnJrunIsUsedOnlyIfItIsTheSameAndNoStrangers(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        Host node = site.host("n1");
        site.shell(INSTALL).run().assertSuccess();
        site.shell(INSTALL).on(node).run().assertSuccess();
        site.shell(WHICH_JRUN).run().assertSuccess().assertLines("/tmp/own/lib");

        for (String change : List.of(
                "chown bashuser /tmp/own/lib",
                "chown root /tmp/own/lib; echo touch /tmp/ran >>/tmp/own/lib/jvm.bash")) {
            site.shell(change).on(node).run().assertSuccess();
            assertThat(site.shell(WHICH_JRUN).run().assertSuccess().out()).contains("/.cache/jrun/");
        }

        site.hosts().forEach(host -> site.shell("rm -r /tmp/own").on(host).run().assertSuccess());
    }

    @Test
    void aSharedFileSystemIsTrustedWithoutReadingIt(Testbed testbed) {
        Result result = testbed.cluster()
                .jrun("--trace launch -H n1 examples.jar hello")
                .run()
                .assertStatus(0);

        assertThat(result.err()).contains("n1: JAVA ").doesNotContain("NEED_LISTING");
    }

    @Test
    void aPoolKeepsItsCachedFilesHoweverOldTheyAre(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1 --hide " + Site.CLUSTER_CHECKOUT);
        site.script("jobs", """
                age() { touch -d '1 year ago' ~/.cache/jrun/*; }
                jrun true && age && jrun --preload-files jobs true
                age && JRUN_POOL= jrun --launcher fork -H elsewhere --preload-files programs.jar true
                jrun examples.jar ring
                """);

        site.jrun("--pool -H n1:2 -- ./jobs").run().assertSuccess().assertLines("token went round 2 ranks");
    }

    @Test
    void overwritingJrunInMidJobDoesNoHarmOrIsNamed(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        site.shell(INSTALL.replace("/tmp/own", "own")).run().assertSuccess();
        site.script("jobs", """
                jrun true && echo garbage >own/lib/jrun-mpi.jar
                jrun hostname && jrun examples.jar heat
                """);

        Result result = site.command("own/bin/jrun --pool -H n1 -- ./jobs")
                .allowingStackTrace()
                .run();

        assertThat(result.lines()).containsExactly("n1");
        assertThat(result.err()).contains("own/lib have been changed or removed since jrun started");
    }

    @Test
    void anArchiveThatIsDamagedBeyondItsHeaderIsNotUsed(Testbed testbed) {
        Site site = testbed.cluster();
        site.shell(INSTALL.replace("/tmp/own", "own") + """

                        place=own/lib/class-data-$(stat -L --printf %s.%Y- own/lib/jrun.jar "$(type -P java)")
                        place=${place%-} && bash own/lib/class-data.bash "$(type -P java)" own/lib "$place" &>made.log
                        uses() { own/bin/jrun -np 1 sh -c 'grep -zc ^-XX:SharedArchiveFile /proc/$PPID/cmdline; true'; }
                        uses
                        dd if=/dev/urandom of="$place/jrun.jsa" bs=1M seek=1 count=16 conv=notrunc status=none
                        touch -d 'next second' "$place/jrun.jsa"
                        uses
                        """)
                .run()
                .assertSuccess()
                .assertLines("1", "0");
    }

    @Test
    void theKeyOfPackageMpiIsTheJobsAloneAndInNoPacket(Testbed testbed) {
        Site site = testbed.privateCluster("--nodes 1");
        StrangersIT.tapTheLinkOfN1(site);
        site.write("Key.java", """
                public class Key {
                    public static void main(String[] arguments) throws Exception {
                        mpi.MPI.Init(arguments);
                        mpi.MPI.COMM_WORLD.barrier();
                        System.out.println(new String(jrun.api.Job.join().get(0, "jrun.mpi.secret").get()));
                        mpi.MPI.Finalize();
                    }
                }
                """);

        site.jrun("--oob-ports 50000 -H head,n1 sh -c", "java -cp $JRUN_CLASSPATH Key.java >key$JRUN_RANK")
                .run()
                .assertSuccess();

        String key = Io.read(site.file("key0")).strip();
        assertThat(key).hasSize(64).isEqualTo(Io.read(site.file("key1")).strip());
        String traffic = site.shell("cat up down | tr -cd '[:print:]'").run().out();
        assertThat(traffic).contains("mpi.card").doesNotContainPattern("[0-9a-f]{64}");
        assertThat(site.jrun("-np 1 Key.java").run().assertSuccess().out())
                .hasSize(65)
                .doesNotContain(key);
    }
}
