package jrun.launcher.options;

import jrun.daemon.Release;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** jrun(1), in roff. */
final class ManPage {
    private static final String OPENING = """
            .SH NAME
            jrun \\- start a parallel job, or say exactly why not
            .SH SYNOPSIS
            .nf
            \\fBjrun\\fR [options] app.jar|App.java|program [args] [: more programs]
            \\fBjrun \\-\\-pool\\fR [host options] [\\-\\- command]
            \\fBjrun \\-\\-doctor\\fR [host options] [\\-\\-json]
            \\fBjrun \\-\\-ps\\fR [job] [\\-\\-json]
            \\fBjrun \\-\\-stacks\\fR [job]
            .fi
            .SH DESCRIPTION
            jrun runs the ranks of a Java, MPI or other program on this machine, on hosts that it reaches over ssh,
            or in a scheduler's allocation.
            It also takes the options and files of Open MPI's mpirun and of MPICH's mpiexec.
            .PP
            Options end at the first other word, or at \\-\\-.
            They take one dash or two, and a flag is turned off with =false.
            .SH OPTIONS
            """;

    private static final String CLOSING = """
            .SH ENVIRONMENT
            .TP
            .B JRUN_OPT_*
            Defaults for jrun's settings, as in JRUN_OPT_KILL_GRACE=10s.
            .TP
            .B JRUN_RANK, JRUN_SIZE, JRUN_LOCAL_RANK, JRUN_LOCAL_SIZE
            Set for each rank, as are Open MPI's and Hydra's names for the same.
            .TP
            .B JRUN_CLASSPATH
            Set for each rank: jrun's jars, for a script that starts a JVM.
            .TP
            .B JRUN_JAVA_HOME
            The Java that jrun itself runs on, whatever JAVA_HOME and PATH say.
            .SH FILES
            .TP
            .I \\(ti/.config/jrun/jrun.properties
            Defaults for jrun's settings, as in kill\\-grace=10s.
            .TP
            .I etc/jrun.properties
            In the installation: the site's defaults, below all others.
            .SH EXIT STATUS
            0 if all ranks end with 0, or else the status of the first that fails (128 + its signal).
            jrun's own are 2 for bad input, 124 for the time limit, 125 for a daemon that failed or was lost,
            126 and 127 for a program that is not executable or not found, and 128 + the signal that interrupted it.
            .SH SEE ALSO
            docs/usage.md, docs/mpirun.md and docs/troubleshooting.md;
            .BR ssh (1),
            .BR salloc (1)
            """;

    private ManPage() {}

    static String of(CommandSpec model) {
        StringBuilder page = new StringBuilder(".TH JRUN 1 \"\" \"jrun " + Release.version() + "\"\n.nh\n.ad l\n");
        page.append(OPENING);
        for (ArgGroupSpec task : model.argGroups()) {
            page.append(".SS ")
                    .append(escaped(task.heading().replace(":%n", "")))
                    .append('\n');
            for (OptionSpec option : task.options()) {
                page.append(".TP\n\\fB")
                        .append(escaped(String.join(", ", option.names())))
                        .append("\\fR");
                if (option.arity().max() > 0) {
                    page.append(" \\fI").append(escaped(option.paramLabel())).append("\\fR");
                }
                page.append("\n\\&").append(escaped(option.description()[0])).append('\n');
            }
        }
        return page.append(CLOSING).toString();
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-");
    }
}
