package jrun.daemon.message;

import jrun.daemon.message.JobOrder.Launch;
import jrun.rml.EventLoop;
import jrun.rml.Names;

/** One node's part in one job, and its way to the launcher and the other nodes. */
public final class JobChannel {
    private final Launch launch;
    private final int host;
    private final int[] ranks;
    private final Names members;
    private final Messenger messenger;
    private final EventLoop loop;

    public JobChannel(Launch launch, int daemon, Messenger messenger, EventLoop loop) {
        this.launch = launch;
        this.host = launch.daemons().indexOf(daemon);
        this.ranks = launch.spec().ranks().ranksOn(host);
        this.members = launch.members();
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

    public int hostOf(int rank) {
        return launch.spec().ranks().hostOf(rank);
    }

    public String hostNameOf(int rank) {
        return launch.spec().hosts().get(hostOf(rank));
    }

    public EventLoop loop() {
        return loop;
    }

    public void report(JobReport report) {
        messenger.report(report);
    }

    public void sendToHostOf(int rank, PeerMessage message) {
        messenger.send(launch.daemons().get(hostOf(rank)), message);
    }

    public void contributeToFence(int fence, byte[] entries) {
        messenger.rml().contribute(Tag.FENCE, job(), fence, members, entries);
    }
}
