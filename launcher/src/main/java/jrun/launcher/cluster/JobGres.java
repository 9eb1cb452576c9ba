package jrun.launcher.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.launcher.cli.Awaited;
import jrun.launcher.plan.allocation.HostList;
import jrun.launcher.text.Text;
import jrun.os.OsText;
import jrun.os.SchedulerVariables;
import jrun.os.Threads;
import org.slf4j.LoggerFactory;

/**
 * The GPUs and other generic resources that the daemons' step has to ask for on each node, to get all that the job has
 * there. Before 23.11, a step that names none is given the job's own request, such as one GPU a task, and so one a
 * node. From then on, an external launcher's step has all of the job's without asking.
 *
 * @param byHost values for {@code --gres}
 * @param otherwise the value for a host that is not among those
 */
record JobGres(Map<String, String> byHost, Optional<String> otherwise) {
    static final JobGres UNNAMED = new JobGres(Map.of(), Optional.empty());

    private static final Duration DEADLINE = Duration.ofSeconds(10);
    private static final int FIRST_WITH_EXTERNAL_LAUNCHER = 2311;

    Optional<String> of(String host) {
        return Optional.ofNullable(byHost.get(host)).or(() -> otherwise);
    }

    /** The job's nodes that have something else than this one. */
    List<String> unlike(String host) {
        List<String> others = new ArrayList<>(byHost.keySet());
        others.removeIf(other -> of(other).equals(of(host)));
        return others;
    }

    /** The job's variables give no node's count but the launcher's own, so this asks the controller. */
    static JobGres ask(Map<String, String> environment, Consumer<String> warn) {
        String job = SchedulerVariables.slurmJob(environment).orElse("");
        JobGres gres;
        String failure = "";
        try {
            gres = parse(output("scontrol", "--details", "show", "job", job), job);
        } catch (IOException | IllegalArgumentException e) {
            failure = String.valueOf(e.getMessage());
            LoggerFactory.getLogger("jrun.launch").debug("cannot ask Slurm about the job: {}", failure);
            int here = Text.number(environment.getOrDefault("SLURM_GPUS_ON_NODE", ""));
            gres = new JobGres(Map.of(), here > 0 ? Optional.of("gpu:" + here) : Optional.empty());
        }
        boolean unsure = !failure.isEmpty()
                && environment.keySet().stream().anyMatch(name -> name.matches("SLURM_(GPUS.*|NTASKS_PER_GPU)"));
        if ((gres.byHost.isEmpty() && !unsure) || hasExternalLaunchers()) {
            return UNNAMED;
        }
        if (unsure) {
            warn.accept("cannot ask Slurm which GPUs the job has on each node (" + failure + "); "
                    + (gres.otherwise.isPresent()
                            ? "each is taken to have as many as this one"
                            : "ranks may see only some")
                    + ", unless --srun-args has --gres=gpu:N");
        }
        return gres;
    }

    /** Reads lines such as {@code Nodes=n[1-2] CPU_IDs=0-3 Mem=400 GRES=gpu:a100:4(IDX:0-3),nic:1(IDX:0)}. */
    static JobGres parse(String details, String job) {
        Map<String, String> byHost = new HashMap<>();
        boolean ours = false;
        boolean anyGpu = false;
        for (String line : details.split("\n", -1)) {
            List<String> fields = Text.words(line);
            if (line.startsWith("JobId=")) {
                // The id of an array lists all of its jobs, and that of a heterogeneous job all of its components.
                ours = fields.contains("JobId=" + job) || fields.contains("HetJobId=" + job);
            } else if (ours && line.strip().startsWith("Nodes=") && line.contains(" GRES=")) {
                Map<String, Long> counts = counts(line.substring(line.indexOf(" GRES=") + " GRES=".length())
                        .strip());
                anyGpu |= counts.containsKey("gpu");
                StringJoiner request = new StringJoiner(",").setEmptyValue("none");
                counts.forEach((name, count) -> request.add(name + ":" + count));
                HostList.expand(fields.get(0).substring("Nodes=".length()))
                        .forEach(host -> byHost.put(host, request.toString()));
            }
        }
        return anyGpu ? new JobGres(Map.copyOf(byHost), Optional.empty()) : UNNAMED;
    }

    /** By name, since a step that names no type may have any. */
    private static Map<String, Long> counts(String list) {
        Map<String, Long> counts = new TreeMap<>();
        for (String item : list.replaceAll("\\(CNT:(\\d+)\\)", ":$1")
                .replaceAll("\\([^)]*\\)", "")
                .split(",", -1)) {
            int count = Text.number(item.substring(item.lastIndexOf(':') + 1));
            if (item.contains(":") && count > 0) {
                counts.merge(item.substring(0, item.indexOf(':')), (long) count, Long::sum);
            }
        }
        return counts;
    }

    private static boolean hasExternalLaunchers() {
        try {
            Matcher version = Pattern.compile("(\\d\\d)\\.(\\d\\d)\\.").matcher(output("srun", "--version"));
            return version.find()
                    && Integer.parseInt(version.group(1) + version.group(2)) >= FIRST_WITH_EXTERNAL_LAUNCHER;
        } catch (IOException noSrun) {
            // Starting the step will say so.
            return false;
        }
    }

    private static String output(String... command) throws IOException {
        Awaited.set(command[0]);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        FutureTask<byte[]> reading = new FutureTask<>(process.getInputStream()::readAllBytes);
        Threads.start(command[0], reading);
        try {
            String text = OsText.decode(reading.get(DEADLINE.toSeconds(), TimeUnit.SECONDS));
            if (!process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
                throw new IOException(command[0] + " said: " + text.strip());
            }
            return text;
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new IOException(command[0] + " has not answered within " + DEADLINE.toSeconds() + "s", e);
        } finally {
            process.toHandle().destroyForcibly();
        }
    }
}
