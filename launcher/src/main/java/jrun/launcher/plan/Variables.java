package jrun.launcher.plan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jrun.launcher.cli.Option;
import jrun.launcher.cli.Options;
import jrun.launcher.cli.UsageException;
import jrun.launcher.cli.Value;
import jrun.protocol.spec.JobSpec;

/** The variables that options set for each program, or keep from it. */
final class Variables {
    private final Options job;
    private final Options firstProgram;
    private final Map<String, String> environment;
    private final Set<String> warnings = new LinkedHashSet<>();

    Variables(Options job, Options firstProgram, Map<String, String> environment) {
        this.job = job;
        this.firstProgram = firstProgram;
        this.environment = environment;
    }

    /** The narrower an option's scope, the stronger it is. The first program's {@code -x} holds for all. */
    Map<String, String> setFor(Options own) throws UsageException {
        List<Value> weakestFirst = new ArrayList<>(job.all(Option.GLOBAL_EXPORT));
        weakestFirst.addAll(job.all(Option.GLOBAL_ENV));
        weakestFirst.addAll(firstProgram.all(Option.EXPORT));
        weakestFirst.addAll(own.all(Option.EXPORT));
        weakestFirst.addAll(own.all(Option.ENV));
        Map<String, String> variables = new TreeMap<>();
        for (Value value : weakestFirst) {
            set(value, variables);
        }
        if (job.has(Option.JAVA) && environment.containsKey(JobSpec.RANK_JAVA_VARIABLE)) {
            variables.put(JobSpec.RANK_JAVA_VARIABLE, "");
        }
        for (Value library : job.all(Option.PMIX_LIBRARY)) {
            variables.put("JRUN_PMIX_LIBRARY", library.text());
        }
        Optional<Value> prefix = job.last(Option.PREFIX);
        if (prefix.isPresent()) {
            prepend(prefix.get().text() + "/bin", "PATH", variables);
            prepend(prefix.get().text() + "/lib", "LD_LIBRARY_PATH", variables);
        }
        return variables;
    }

    /** The only variables that the program inherits, if they are limited. */
    Optional<List<String>> inheritedBy(Options own) throws UsageException {
        if (own.has(Option.ENV_LIST)) {
            return Optional.of(own.items(Option.ENV_LIST));
        }
        boolean all = own.isOn(Option.ENV_ALL) || job.isOn(Option.GLOBAL_ENV_ALL) || !job.has(Option.GLOBAL_ENV_LIST);
        return all ? Optional.empty() : Optional.of(job.items(Option.GLOBAL_ENV_LIST));
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    private void set(Value value, Map<String, String> variables) throws UsageException {
        List<String> pair =
                value.words().size() == 2 ? value.words() : List.of(value.text().split("=", 2));
        String name = pair.get(0);
        if (name.isBlank()) {
            throw value.refusal("a variable needs a name");
        }
        if (pair.size() == 2) {
            variables.put(name, pair.get(1));
        } else if (name.endsWith("*")) {
            environment.forEach((known, text) -> {
                if (known.regionMatches(0, name, 0, name.length() - 1)) {
                    variables.put(known, text);
                }
            });
        } else if (environment.containsKey(name)) {
            variables.put(name, environment.get(name));
        } else {
            warnings.add(value.origin() + " " + name + ": no such variable is set, so it is not passed on");
        }
    }

    private void prepend(String directory, String name, Map<String, String> variables) {
        String rest = variables.getOrDefault(name, environment.getOrDefault(name, ""));
        variables.put(name, rest.isEmpty() ? directory : directory + ":" + rest);
    }
}
