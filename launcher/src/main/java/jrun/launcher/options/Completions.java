package jrun.launcher.options;

import java.util.ArrayList;
import java.util.List;
import jrun.daemon.os.OsText;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for bash and zsh. Unlike picocli's own, it knows that the options end at the program. */
final class Completions {
    private static final String BASH = """
            # Completion of jrun's options, for bash.
            _jrun() {
              # bash cuts words at colons, which would hide where n1:4 ends.
              local -a words
              read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
              [[ ${COMP_LINE:COMP_POINT-1:1} != " " ]] || words+=("")
              local word option='' program='' current=${words[-1]}
              for word in "${words[@]:1:${#words[@]}-2}"; do
                if [[ $option ]]; then
                  option=''
                elif [[ $word == : ]]; then
                  program=''
                elif [[ ! $program ]]; then
                  case $word in
                    @VALUED@) option=$word ;;
                    -*) ;;
                    *) program=$word ;;
                  esac
                fi
              done
              COMPREPLY=()
              [[ ! $program ]] || return 0
              case $option in
            @VALUES@    '') if [[ $current == -* ]]; then
                      mapfile -t COMPREPLY < <(compgen -W '@NAMES@' -- "$current")
                    elif [[ $current && $current != */* ]]; then
                      mapfile -t COMPREPLY < <(compgen -c -f -- "$current")
                    fi ;;
              esac
            }
            complete -o default -F _jrun jrun
            """;

    private Completions() {}

    static String bash(CommandSpec model) {
        List<String> names = new ArrayList<>();
        List<String> valued = new ArrayList<>(List.of("-n"));
        StringBuilder values = new StringBuilder();
        for (OptionSpec option : model.options()) {
            names.addAll(List.of(option.names()));
            if (option.arity().max() > 0) {
                valued.addAll(List.of(option.names()));
            }
            if (!choices(option).isEmpty()) {
                values.append("    " + String.join("|", option.names()) + ") mapfile -t COMPREPLY < <(compgen -W '"
                        + choices(option) + "' -- \"$current\") ;;\n");
            }
        }
        return BASH.replace("@VALUED@", String.join("|", valued))
                .replace("@VALUES@", values)
                .replace("@NAMES@", String.join(" ", names));
    }

    static String zsh(CommandSpec model) {
        StringBuilder script = new StringBuilder("#compdef jrun\n\n_arguments -S \\\n");
        for (OptionSpec option : model.options()) {
            String description = option.description()[0].replaceAll("[\\[\\]:]", "\\\\$0");
            String value = option.arity().max() == 0 ? "" : ":" + option.paramLabel() + ":" + zshAction(option);
            for (String name : option.names()) {
                script.append("  " + OsText.quote("*" + name + "[" + description + "]" + value) + " \\\n");
            }
        }
        return script + "  '(-):program:{_alternative \"commands:command:_command_names -e\" files:file:_files}' \\\n"
                + "  '(-)*::argument:_files'\n";
    }

    private static String zshAction(OptionSpec option) {
        return switch (option.paramLabel()) {
            case "FILE", "PATH", "CMD" -> "_files";
            case "DIR", "DIRS" -> "_files -/";
            default -> choices(option).isEmpty() ? " " : "(" + choices(option).replace(":", "\\:") + ")";
        };
    }

    private static String choices(OptionSpec option) {
        return option.completionCandidates() == null ? "" : String.join(" ", option.completionCandidates());
    }
}
