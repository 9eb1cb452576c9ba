package jrun.daemon.process;

import static jrun.os.OsText.quote;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jrun.daemon.command.RankCommand;
import jrun.os.OsText;
import jrun.os.ProcessLimits;
import jrun.os.Resource;
import jrun.os.Tools;
import jrun.os.VariableNames;

/**
 * The bash that becomes a rank. {@link ProcessBuilder} would recode arguments and variables, so they arrive as a
 * script on stdin instead, and the rank's own stdin follows.
 */
final class Trampoline {
    /** It greets once it leads a process group, and ends quietly if the daemon dies before the script is whole. */
    private static final String PROGRAM = "printf .; read -r n && read -r -N \"$n\" s && eval \"$s\"";

    private static final String NEUTRAL = "_jrun";

    /** The kernel takes 128 KiB in one argument. */
    private static final int MAX_RENAMINGS_LENGTH = 30_000;

    /** The names that bash, or the programs between it and the rank, would drop, change or act on. */
    private static final VariableNames SPECIAL = new VariableNames("""
            _* BASH* CDPATH* CHILD_MAX* COLUMNS* COMP* COPROC* DIRSTACK* EPOCH* EUID* EXECIGNORE* FUNC* GCONV_* \
            GLIBC_* GLOB* GROUPS* HIST* HOST* IFS* IGNOREEOF* LANG* LC_* LD_* LINE* LOCPATH* MACHTYPE* MAIL* MALLOC_* \
            OLDPWD* OPT* OSTYPE* PATH* PIPESTATUS* POSIX* PPID* PROMPT* PS* PWD* RANDOM* READLINE_* SECONDS* SHELL* \
            SHLVL* SRANDOM* TERM* TEXTDOMAIN* TMOUT* TZ* UID* histchars* ignoreeof*""");

    private final String env = quote(Tools.find("env"));
    private final ProcessBuilder builder;
    private final ProcessLimits limits;

    /** By name. A job's ranks differ in few variables, and spelling them all out takes longer than starting bash. */
    private final Map<String, Spelling> spellings = new HashMap<>();

    /**
     * A command line would show values to other users, so bash exports them all. One whose name it would not leave
     * alone goes under a neutral name, and {@code env} gives it its real one.
     */
    private record Spelling(int number, String value, String export, String neutral, String renaming) {
        static Spelling of(int number, String name, String value) {
            if (isOrdinary(name)) {
                return new Spelling(number, value, " " + name + "=" + quote(value), "", "");
            }
            String neutral = NEUTRAL + number;
            String escaped = name.replace("\\", "\\\\").replace("'", "\\'");
            return new Spelling(
                    number,
                    value,
                    " " + neutral + "=" + quote(value),
                    neutral,
                    " '" + escaped + "='${" + neutral + "}");
        }

        private static boolean isOrdinary(String name) {
            for (int i = 0; i < name.length(); i++) {
                char c = name.charAt(i);
                if (c > 'z' || !(Character.isLetter(c) || c == '_' || (i > 0 && Character.isDigit(c)))) {
                    return false;
                }
            }
            return !SPECIAL.has(name);
        }
    }

    /**
     * @param inStep whether Slurm may signal the rank's processes one by one. The kernel schedules each session apart,
     *     so in a session of its own a script often sees its child die, and exits, before its own signal has been sent.
     */
    Trampoline(boolean inStep, ProcessLimits limits) throws IOException {
        this.limits = limits;
        this.builder = inStep ? Tools.groupedBash(PROGRAM, "jrun") : Tools.detachedBash(PROGRAM, "jrun");
    }

    /** Until it has greeted, a signal to jrun's process group can kill it, so each step gets a second try. */
    Process start() throws IOException {
        try {
            return builder.start();
        } catch (IOException perhapsSignalled) {
            return builder.start();
        }
    }

    /** Returns the process that has greeted: this one, or another in its place. */
    Process awaitGreeting(Process first) throws IOException {
        if (first.getInputStream().read() >= 0) {
            return first;
        }
        Process second = start();
        if (second.getInputStream().read() < 0) {
            throw new IOException("bash ended at once: "
                    + OsText.decode(second.getErrorStream().readNBytes(500)).strip());
        }
        return second;
    }

    byte[] script(RankCommand command, String redirections, boolean resetSignals) {
        StringBuilder script = new StringBuilder("cd -- " + quote(command.directory()) + " || exit 125\nexport _=");
        List<Spelling> renamed = new ArrayList<>();
        command.environment().forEach((name, value) -> {
            Spelling spelling = spell(name, value);
            script.append(spelling.export);
            if (!spelling.neutral.isEmpty()) {
                renamed.add(spelling);
            }
        });
        limits.umask().ifPresent(mask -> script.append("\numask 0").append(Integer.toOctalString(mask)));
        script.append("\nexec");
        command.cpus().ifPresent(cpus -> script.append(" taskset -c ").append(quote(cpus)));
        if (!limits.changed().isEmpty()) {
            script.append(" prlimit");
            for (Resource.Limit limit : limits.changed()) {
                script.append(" --" + limit.resource().name().toLowerCase(Locale.ROOT) + "="
                        + Resource.format(limit.soft()) + ":" + Resource.format(limit.hard()));
            }
        }
        appendRenamings(script, renamed, resetSignals);
        if (command.arguments().get(0).contains("=")) {
            // env would take it for a variable.
            script.append(" \"$(type -P nice)\" -n 0 --");
        }
        for (String argument : command.arguments()) {
            script.append(' ').append(quote(argument));
        }
        script.append(' ').append(redirections);
        byte[] body = OsText.encode(script.toString());
        byte[] length = OsText.encode(body.length + "\n");
        return ByteBuffer.allocate(length.length + body.length)
                .put(length)
                .put(body)
                .array();
    }

    /** One {@code env}, or as many in a row as the names need. The first also takes out what bash has added. */
    private void appendRenamings(StringBuilder script, List<Spelling> renamed, boolean resetSignals) {
        StringBuilder options = new StringBuilder(resetSignals ? "--default-signal " : "")
                .append("-u _ -u PATH -u PWD -u OLDPWD -u SHELL -u SHLVL");
        Iterator<Spelling> rest = renamed.iterator();
        do {
            StringBuilder assignments = new StringBuilder(" --");
            while (rest.hasNext() && options.length() + assignments.length() < MAX_RENAMINGS_LENGTH) {
                Spelling next = rest.next();
                options.append(" -u ").append(next.neutral);
                assignments.append(next.renaming);
            }
            script.append(' ')
                    .append(env)
                    .append(" -S ")
                    .append(quote(options.append(assignments).toString()));
            options.setLength(0);
        } while (rest.hasNext());
    }

    private Spelling spell(String name, String value) {
        Spelling known = spellings.get(name);
        if (known == null || !known.value.equals(value)) {
            known = Spelling.of(known == null ? spellings.size() : known.number, name, value);
            spellings.put(name, known);
        }
        return known;
    }
}
