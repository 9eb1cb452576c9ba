package jrun.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import jrun.testbed.harness.Result;
import jrun.testbed.harness.Site;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;

/**
 * Programs for MPJ Express and mpiJava. A few declarations stand in for those two, to compile old class files against.
 */
@SystemTest
class DialectsIT {
    private static final String APP = """
            import mpi.*;
            public class App {
                public static void main(String[] args) throws Exception { Work.run(args); }
            }
            class Work {
                static void run(String[] args) throws Exception {
                    String[] own = MPI.Init(args);
                    Object[] word = {String.join(",", own)};
                    MPI.COMM_WORLD.Bcast(word, 0, 1, MPI.OBJECT, 0);
                    MPI.Buffer_detach();
                    System.out.println(MPI.COMM_WORLD.Rank() + " " + MPI.Get_processor_name()
                            + " " + String.join(",", args) + " " + word[0]
                            + " " + MPI.COMM_WORLD.Attr_get(MPI.TAG_UB) + " " + MPI.COMM_SELF.Rank());
                    MPI.Finalize();
                }
            }
            """;

    @Test
    void anOldJarThatBundlesMpjExpressRunsUnderItsOwnCommandLine(Testbed testbed) {
        Site site = testbed.cluster();
        compileAgainst(site, "void", "Object");
        site.write("machines", "n1\n\nn2\n");
        site.shell("jar -cfe app.jar App -C classes .").run().assertSuccess();

        site.command(Site.CLUSTER_CHECKOUT + "/mpi-bin/mpjrun.sh -np 3 -dev niodev -Xmx64m -dport 10000 -jar app.jar a")
                .run()
                .assertSuccess()
                .assertLines(
                        "0 n1 0,3,jrun,a a 2147483647 0",
                        "1 n1 1,3,jrun,a a 2147483647 0",
                        "2 n2 2,3,jrun,a a 2147483647 0");
        site.jrun("--dialect ompi app.jar").run().assertFailure(2, "uses the classes of mpj.jar", "--dialect mpj");
    }

    @Test
    void oldClassesOfMpiJavaLinkAndAreSentToAHostThatLacksThem(Testbed testbed) {
        Site site = testbed.cluster();
        compileAgainst(site, "byte[]", "int");

        site.shell("d=$(mktemp -d) && cp classes/*.class $d"
                        + " && jrun --dialect mpijava -H n1 -cp $d App a; s=$?; rm -r $d; exit $s")
                .run()
                .assertSuccess()
                .assertLines("0 n1 a a 2147483647 0");
        Result onItsOwnClasses = site.shell("rm -r classes/mpjbuf && jrun -np 1 -cp classes App")
                .allowingStackTrace()
                .run();
        assertThat(onItsOwnClasses.assertStatus(1).err()).contains("UnsatisfiedLinkError");
    }

    @Test
    void aSourceOrAClassIsRecognisedAndAScriptIsToldOfTheOption(Testbed testbed) {
        Site site = testbed.cluster();
        site.write("App.java", APP);
        site.shell("javac -d classes -cp $(jrun --dialect mpj --print-classpath) App.java")
                .run()
                .assertSuccess();
        site.script("start", "exec java -cp \"classes:$JRUN_CLASSPATH\" App");

        site.jrun("-np 1 java -cp classes App").run().assertSuccess().assertLines("0 head 0,1,jrun  2147483647 0");
        site.jrun("-np 1 App.java").run().assertSuccess().assertLines("0 head 0,1,jrun  2147483647 0");
        site.shell("cd classes && " + Site.CLUSTER_CHECKOUT + "/mpi-bin/mpjrun.sh -np 1 App")
                .run()
                .assertSuccess()
                .assertLines("0 head 0,1,jrun  2147483647 0");
        assertThat(site.jrun("-np 1 ./start")
                        .allowingStackTrace()
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("with --dialect");
        site.jrun("-np 1 --dialect mpj ./start").run().assertSuccess();
    }

    private static void compileAgainst(Site site, String detached, String attribute) {
        site.write("App.java", APP);
        site.write("MPI.java", """
                package mpi;
                public class MPI {
                    public static int TAG_UB;
                    public static Intracomm COMM_WORLD;
                    public static Comm COMM_SELF;
                    public static Datatype OBJECT;
                    public static native String[] Init(String[] args);
                    public static native void Finalize();
                    public static native String Get_processor_name();
                    public static native %s Buffer_detach();
                }""".formatted(detached));
        site.write(
                "Comm.java",
                "package mpi; public class Comm { public native int Rank(); public native " + attribute
                        + " Attr_get(int key); }");
        site.write(
                "Intracomm.java",
                "package mpi; public class Intracomm extends Comm {"
                        + " public native void Bcast(Object data, int offset, int count, Datatype type, int root); }");
        site.write("Datatype.java", "package mpi; public class Datatype {}");
        site.write("Buffer.java", "package mpjbuf; public class Buffer {}");
        site.shell("javac --release 8 -cp classes -d classes *.java").run().assertStatus(0);
    }
}
