package jrun.examples;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import mpi.Intracomm;
import mpi.MPI;

/** Objects in one call: rank 0 deals out the lines of a text, and gathers each rank's counts of their words. */
final class Words {
    private static final String TEXT = """
            the cat saw the dog
            the dog saw the bird
            the bird saw a cat""";

    private Words() {}

    static void run(String[] args) {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        List<String> share =
                Objects.requireNonNull(world.scatterObjects(world.getRank() == 0 ? deal(world.getSize()) : null, 0));

        Map<String, Integer> own = new HashMap<>();
        for (String line : share) {
            for (String word : line.split(" ", -1)) {
                own.merge(word, 1, Integer::sum);
            }
        }

        List<Map<String, Integer>> all = world.gatherObjects(own, 0);
        if (world.getRank() == 0) {
            Map<String, Integer> total = new TreeMap<>();
            all.forEach(counts -> counts.forEach((word, count) -> total.merge(word, count, Integer::sum)));
            System.out.println(total);
        }
        MPI.Finalize();
    }

    private static List<List<String>> deal(int ranks) {
        List<List<String>> shares = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            shares.add(new ArrayList<>());
        }
        List<String> lines = TEXT.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            shares.get(i % ranks).add(lines.get(i));
        }
        return shares;
    }
}
