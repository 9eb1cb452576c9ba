package jrun.daemon.job;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.protocol.JobChannel;
import jrun.protocol.JobReport;

/**
 * Feeds stdin to the node's ranks that read it. It asks for each piece when the last has been taken, so none queues.
 */
final class InputRelay {
    private final JobChannel channel;
    private final Map<Integer, Ranks.Inlet> open = new HashMap<>();

    /** Readers that have yet to start, or to take the last piece. */
    private final Set<Integer> awaited = new HashSet<>();

    InputRelay(JobChannel channel) {
        this.channel = channel;
        for (int rank : channel.ranks()) {
            if (channel.launch().spec().streams().readsStdin(rank)) {
                awaited.add(rank);
            }
        }
    }

    void onStarted(int rank, Ranks.Inlet stdin) {
        if (awaited.contains(rank)) {
            open.put(rank, stdin);
            onReady(rank);
        } else {
            stdin.close();
        }
    }

    void onInput(byte[] data) {
        if (data.length == 0) {
            List.copyOf(open.keySet()).forEach(this::close);
        } else if (open.isEmpty()) {
            askForMore();
        } else {
            awaited.addAll(open.keySet());
            open.forEach((rank, stdin) -> stdin.write(data, stillOpen -> onWritten(rank, stillOpen)));
        }
    }

    void onEnded(int rank) {
        onWritten(rank, false);
    }

    private void onWritten(int rank, boolean stillOpen) {
        if (!stillOpen) {
            close(rank);
        }
        onReady(rank);
    }

    private void close(int rank) {
        Ranks.Inlet stdin = open.remove(rank);
        if (stdin != null) {
            stdin.close();
        }
    }

    private void onReady(int rank) {
        if (awaited.remove(rank) && awaited.isEmpty()) {
            askForMore();
        }
    }

    private void askForMore() {
        channel.report(new JobReport.InputWanted(channel.job(), !open.isEmpty()));
    }
}
