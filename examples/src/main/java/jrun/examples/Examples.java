package jrun.examples;

import java.io.IOException;
import java.nio.file.Path;

/** Runs the example that the first argument names. */
public final class Examples {
    private static final String USAGE = """
            usage: jrun -np N examples.jar EXAMPLE
              hello   each rank says where it is
              pi      the ranks share an integral, and rank 0 adds it up
              ring    the ranks exchange addresses, and pass a token over their own sockets
              heat    MPI: heat spreads through a plate, and rank 0 checks the result
              words   MPI: the ranks count words, and send them as objects
              tasks   MPI: the ranks take tasks from a counter in a window
              workers MPI: the job spawns two workers
              primes LIMIT FILE
                      MPI: counts the primes below LIMIT (at most 9 digits), with a checkpoint in FILE
            """;

    private Examples() {}

    public static void main(String[] args) throws IOException {
        switch (args.length == 0 ? "" : args[0]) {
            case "hello" -> Hello.run();
            case "pi" -> Pi.run();
            case "ring" -> Ring.run();
            case "heat" -> Heat.run(args);
            case "words" -> Words.run(args);
            case "tasks" -> Tasks.run(args);
            case "workers" -> Workers.run(args);
            case "primes" -> {
                if (args.length != 3 || !args[1].matches("\\d{1,9}")) {
                    refuse();
                }
                Primes.run(args, Integer.parseInt(args[1]), Path.of(args[2]));
            }
            default -> refuse();
        }
    }

    private static void refuse() {
        System.err.print(USAGE);
        System.exit(2);
    }
}
