package jrun.daemon.command;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.daemon.spec.JobSpec;

/** The commands of one job's ranks on one node. */
public final class RankCommands {
    private final JobSpec spec;
    private final NodeContext node;

    public RankCommands(JobSpec spec, NodeContext node) {
        this.spec = spec;
        this.node = node;
    }

    public List<String> notices() {
        return List.of();
    }

    public RankCommand forRank(int rank) throws CannotStartException {
        List<String> words = new ArrayList<>(spec.words());
        if (words.get(0).endsWith(".jar")) {
            String supplied = "-Xbootclasspath/a:" + String.join(":", node.rankJars());
            words.addAll(0, List.of(node.javaCommand(), supplied, "-jar"));
        }
        int[] local = spec.ranks().ranksOn(node.host());
        Map<String, String> environment = new HashMap<>(node.environment());
        environment.putAll(spec.environment());
        environment.put("JRUN_RANK", Integer.toString(rank));
        environment.put("JRUN_SIZE", Integer.toString(spec.ranks().size()));
        environment.put("JRUN_LOCAL_RANK", Integer.toString(Arrays.binarySearch(local, rank)));
        environment.put("JRUN_LOCAL_SIZE", Integer.toString(local.length));
        return new RankCommand(words, environment, spec.directory(), Optional.empty());
    }
}
