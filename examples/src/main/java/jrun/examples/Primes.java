package jrun.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import mpi.Comm;
import mpi.MPI;

/**
 * Counts the primes below a limit, a block of numbers at a time, and saves its progress after each. Under
 * {@code --max-restarts} it goes on from there, with however many ranks it then has. Any host may get rank 0, so all
 * must see the checkpoint's directory.
 */
final class Primes {
    private static final int BLOCK = 100_000;

    private Primes() {}

    /** There are {@code primes} below {@code next}. */
    private record Progress(long next, long primes) {}

    static void run(String[] args, int limit, Path checkpoint) throws IOException {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        Progress progress = load(world, checkpoint);
        while (progress.next < limit) {
            long end = Math.min(limit, progress.next + BLOCK);
            long share = (end - progress.next + world.getSize() - 1) / world.getSize();
            long from = progress.next + world.getRank() * share;
            long[] found = {count(from, Math.min(end, from + share))};
            world.allReduce(found, 1, MPI.LONG, MPI.SUM);
            progress = new Progress(end, progress.primes + found[0]);
            if (world.getRank() == 0) {
                save(progress, checkpoint);
            }
        }
        if (world.getRank() == 0) {
            System.out.println("there are " + progress.primes + " primes below " + progress.next);
        }
        MPI.Finalize();
    }

    private static Progress load(Comm world, Path checkpoint) throws IOException {
        long[] saved = new long[2];
        if (world.getRank() == 0 && Files.exists(checkpoint)) {
            String[] words = Files.readString(checkpoint).strip().split(" ", 2);
            saved = new long[] {Long.parseLong(words[0]), Long.parseLong(words[1])};
            System.out.println("going on from " + saved[0]);
        }
        world.bcast(saved, saved.length, MPI.LONG, 0);
        return new Progress(saved[0], saved[1]);
    }

    /** The rank may be killed at any moment, so the old checkpoint stays until the new one is whole. */
    private static void save(Progress progress, Path checkpoint) throws IOException {
        Path draft = Path.of(checkpoint + ".new");
        Files.writeString(draft, progress.next + " " + progress.primes + "\n");
        Files.move(draft, checkpoint, StandardCopyOption.ATOMIC_MOVE);
    }

    private static long count(long from, long to) {
        long primes = 0;
        for (long number = from; number < to; number++) {
            primes += isPrime((int) number) ? 1 : 0;
        }
        return primes;
    }

    private static boolean isPrime(int number) {
        if (number < 2 || number % 2 == 0) {
            return number == 2;
        }
        int root = (int) Math.sqrt(number);
        for (int divisor = 3; divisor <= root; divisor += 2) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return true;
    }
}
