package jrun.protocol;

import java.util.Arrays;
import jrun.protocol.spec.OtherJobs;
import jrun.rml.EventLoop;

/** One node's part in one job, and its way to the launcher and the other nodes. */
public final class JobChannel {
    private final Launch launch;
    private final int host;
    private final int[] ranks;

    private final Messenger messenger;
    private final EventLoop loop;

    public JobChannel(Launch launch, int daemon, Messenger messenger, EventLoop loop) {
        this.launch = launch;
        this.host = launch.daemons().indexOf(daemon);
        this.ranks = launch.spec().ranks().ranksOn(host);

        this.messenger = messenger;
        this.loop = loop;
    }

    public Launch launch() {
        return launch;
    }

    public int job() {
        return launch.job();
    }

    /** This node's index in the spec's hosts. */
    public int host() {
        return host;
    }

    /** This node's ranks, in ascending order. */
    public int[] ranks() {
        return ranks.clone();
    }

    public int size() {
        return launch.spec().ranks().size();
    }

    /** The job's name in MPI libraries. */
    public String namespace() {
        return JobOutline.namespaceOf(launch.uniqueId());
    }

    public ProcessId process(int rank) {
        return new ProcessId(job(), rank);
    }

    /** Whether there is such a rank, and it runs on this node. */
    public boolean isLocal(int rank) {
        return Arrays.binarySearch(ranks, rank) >= 0;
    }

    /** Where the rank was told to start. */
    public String directoryOf(int rank) {
        return launch.spec().programs().get(launch.spec().programOf(rank)).directory();
    }

    public OtherJobs otherJobs() {
        return launch.otherJobs().getOrDefault(launch.spec().hosts().get(host), OtherJobs.NONE);
    }

    public EventLoop loop() {
        return loop;
    }

    public void report(JobReport report) {
        messenger.report(report);
    }

    public void send(PeerMessage message) {
        ProcessId target = message.target();
        messenger.send(target.job() == job() ? launch.daemonOf(target.rank()) : Messenger.LAUNCHER, message);
    }
}
