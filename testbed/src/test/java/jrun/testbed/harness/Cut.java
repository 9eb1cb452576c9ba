package jrun.testbed.harness;

/** A node of a private cluster whose packets all vanish, though its interface stays up. */
public final class Cut {
    private final Site site;
    private final Host node;

    public Cut(Site site, Host node) {
        this.site = site;
        this.node = node;
        setPort("nomaster");
    }

    /** Waits for the node to end the job by itself, with no word from outside, and only then reconnects it. */
    public void mendOnceTheNodeIsClean() {
        Wait.until(
                node + " to clean up while it is cut off",
                () -> site.newFiles(node).isEmpty() && node.processes().stream().noneMatch(Cut::belongsToAJob));
        // These are not jrun's to end, and would go on retransmitting for minutes.
        node.processes().stream()
                .filter(process -> process.arguments().get(0).matches("sshd(-session)?: [^/].*|slurmstepd.*"))
                .forEach(process -> process.signal("KILL"));
        mend();
    }

    public void mend() {
        setPort("master lan");
    }

    private static boolean belongsToAJob(Proc process) {
        return process.isJava() || process.variable("JRUN_JOB_ID").isPresent();
    }

    private void setPort(String setting) {
        site.command("ip -n switch link set " + node + "-eth0 " + setting).run().assertSuccess();
    }
}
