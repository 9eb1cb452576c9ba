package jrun.os;

import java.util.List;
import java.util.Locale;

/** Which package {@code mpi} a Java program is written for. */
public enum Dialect {
    /** That of Open MPI's bindings. */
    OMPI("jrun-mpi.jar"),
    /** That of MPJ Express, whose programs get three arguments before their own. */
    MPJ("jrun-mpj.jar"),
    MPIJAVA("jrun-mpj.jar");

    private final String jar;

    Dialect(String jar) {
        this.jar = jar;
    }

    /** As the user spells it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Of all the jars for ranks, those that a program in this dialect gets. */
    public List<String> select(List<String> rankJars) {
        String other = "/" + (this == OMPI ? MPJ : OMPI).jar;
        return rankJars.stream().filter(each -> !each.endsWith(other)).toList();
    }
}
