package jrun.daemon.command;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The settings that jrun gives a rank's MPI library are for that job and host alone, but look like the user's own. So
 * one more variable lists them, and a jrun that the rank starts takes them out again.
 */
public final class SuppliedVariables {
    private static final String LIST = "JRUN_SUPPLIED";

    private SuppliedVariables() {}

    /** Lists in {@code supplied} the libraries' parameters that it has and {@code users} has not. */
    public static void list(Map<String, String> users, Map<String, String> supplied) {
        StringJoiner list = new StringJoiner(" ");
        supplied.forEach((name, value) -> {
            if ((name.startsWith("OMPI_MCA_") || name.startsWith("MPIR_CVAR_")) && !users.containsKey(name)) {
                list.add(entry(name, value));
            }
        });
        supplied.put(LIST, list.toString());
    }

    /** One that the rank has set to something else is the user's. */
    static void removeFrom(Map<String, String> environment) {
        String list = environment.remove(LIST);
        if (list != null) {
            Set<String> entries = new HashSet<>(List.of(list.split(" ", -1)));
            environment
                    .entrySet()
                    .removeIf(variable -> entries.contains(entry(variable.getKey(), variable.getValue())));
            LineBuffering.removeFrom(environment);
        }
    }

    private static String entry(String name, String value) {
        return name + ":" + Integer.toHexString(value.hashCode());
    }
}
