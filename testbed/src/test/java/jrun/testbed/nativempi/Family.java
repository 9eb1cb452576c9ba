package jrun.testbed.nativempi;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.Command;
import jrun.testbed.harness.Conda;
import jrun.testbed.harness.Io;
import jrun.testbed.harness.Requires;
import jrun.testbed.harness.Site;

/** Debian's two MPI libraries, and conda-forge's newer releases of them. */
enum Family {
    MPICH("mpicc.mpich", "-x UCX_TLS=self,sm"),
    OPEN_MPI("mpicc.openmpi", "--mca pml ob1 --mca btl self,vader"),
    MPICH_5(Conda.prefix("mpich") + "/bin/mpicc", "-x UCX_TLS=self,sm"),
    OPEN_MPI_5(Conda.prefix("openmpi") + "/bin/mpicc", "--mca pml ob1 --mca btl self,sm");

    /** For {@code @MethodSource}. */
    static final String ALL = "jrun.testbed.nativempi.Family#all";

    static final String OPEN_MPIS = "jrun.testbed.nativempi.Family#openMpis";

    private final String compiler;
    private final String sharedMemoryOnly;
    private boolean built;

    Family(String compiler, String sharedMemoryOnly) {
        this.compiler = compiler;
        this.sharedMemoryOnly = sharedMemoryOnly;
    }

    /** Those that are to be tested here. */
    static List<Family> all() {
        return Conda.isAtHand() ? List.of(values()) : List.of(MPICH, OPEN_MPI);
    }

    static List<Family> openMpis() {
        return all().stream().filter(Family::isOpenMpi).toList();
    }

    boolean isOpenMpi() {
        return this == OPEN_MPI || this == OPEN_MPI_5;
    }

    /** Gives the site {@code ./trials}, built with this library. */
    synchronized Site addVariables(Site site) {
        Requires.programs(compiler, "gcc");
        if (this == OPEN_MPI_5) {
            // Without this, that build complains of UCX at every shared window, under its own mpirun too.
            site.export("OMPI_MCA_osc", "^ucx");
        }
        Path kept = Checkout.ROOT.resolve("testbed/target/trials-" + name());
        if (built) {
            copy(kept, site.file("trials"));
        } else {
            copy(Checkout.ROOT.resolve("testbed/src/main/c/trials.c"), site.file("trials.c"));
            String runPath = compiler.contains("/") ? " -Wl,-rpath," + compiler.replace("/bin/mpicc", "/lib") : "";
            site.command(compiler + runPath + " -Wall -Werror -o trials trials.c")
                    .env("OMPI_CC", "gcc")
                    .env("MPICH_CC", "gcc")
                    .run()
                    .assertSuccess();
            copy(site.file("trials"), kept);
            built = true;
        }
        return site;
    }

    /** As {@link Site#jrun}, with every transport but shared memory switched off. */
    Command onOneHost(Site site, String words, String... more) {
        return addVariables(site).jrun(sharedMemoryOnly + " " + words, more);
    }

    private static void copy(Path from, Path to) {
        Io.unchecked(
                () -> Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES));
    }
}
