package jrun.testbed.nativempi;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    private final Set<String> built = new HashSet<>();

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

    static List<Family> thatSpawn() {
        return all().stream().filter(Family::spawns).toList();
    }

    /** Debian's MPICH is built on UCX, where that release has neither spawn nor ports. */
    boolean spawns() {
        return this != MPICH;
    }

    /** Gives the site {@code ./families}, and transports that start quickly and have ports. */
    Site forFamilies(Site site) {
        if (isOpenMpi()) {
            site.export("OMPI_MCA_pml", "ob1");
            site.export("OMPI_MCA_btl", this == OPEN_MPI ? "self,vader,tcp" : "self,sm,tcp");
        } else if (this == MPICH_5) {
            site.export("MPIR_CVAR_CH4_NETMOD", "ofi");
        }
        return addProgram(site, "families");
    }

    boolean isOpenMpi() {
        return this == OPEN_MPI || this == OPEN_MPI_5;
    }

    /** Gives the site {@code ./trials}, built with this library. */
    Site addVariables(Site site) {
        return addProgram(site, "trials");
    }

    /** The same for any program of {@code testbed/src/main/c}. */
    synchronized Site addProgram(Site site, String program) {
        Requires.programs(compiler, "gcc");
        if (this == OPEN_MPI_5) {
            // Without this, that build complains of UCX at every shared window, under its own mpirun too.
            site.export("OMPI_MCA_osc", "^ucx");
        }
        Path kept = Checkout.ROOT.resolve("testbed/target/" + program + "-" + name());
        if (built.contains(program)) {
            copy(kept, site.file(program));
        } else {
            String source = program + ".c";
            copy(Checkout.ROOT.resolve("testbed/src/main/c/" + source), site.file(source));
            String runPath = compiler.contains("/") ? " -Wl,-rpath," + compiler.replace("/bin/mpicc", "/lib") : "";
            site.command(compiler + runPath + " -Wall -Werror -o " + program + " " + source)
                    .env("OMPI_CC", "gcc")
                    .env("MPICH_CC", "gcc")
                    .run()
                    .assertSuccess();
            copy(site.file(program), kept);
            built.add(program);
        }
        return site;
    }

    /** As {@link Site#jrun}, with every transport but shared memory switched off. */
    Command onOneHost(Site site, String words, String... more) {
        return addVariables(site).jrun(sharedMemoryOnly + " " + words, more);
    }

    /** Gives the site a program of {@code testbed/src/main/c} that uses Debian's libpmix and no MPI. */
    static Site addPmixClient(Site site, String program) {
        Requires.programs("gcc");
        copy(Checkout.ROOT.resolve("testbed/src/main/c/" + program + ".c"), site.file(program + ".c"));
        site.shell("gcc -Wall -Werror -o " + program + " " + program + ".c"
                        + " -I /usr/lib/*/pmix2/include -L /usr/lib/*/pmix2/lib -lpmix")
                .run()
                .assertSuccess();
        return site;
    }

    private static void copy(Path from, Path to) {
        Io.unchecked(
                () -> Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES));
    }
}
