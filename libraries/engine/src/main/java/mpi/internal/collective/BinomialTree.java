package mpi.internal.collective;

/**
 * A binomial tree over the ranks of an exchange. A rank's <em>place</em> counts round the ring from the root, whose
 * place is 0. Its children are 1, 2, 4 ... places on, and each subtree is a run of consecutive places.
 */
final class BinomialTree {
    private BinomialTree() {}

    static int place(Exchange exchange, int root) {
        return exchange.neighbour(-root);
    }

    static int parent(Exchange exchange, int place) {
        return exchange.neighbour(-Integer.lowestOneBit(place));
    }

    /** The number of ranks in the subtree at that place, with its own. */
    static int span(Exchange exchange, int place) {
        return place == 0 ? exchange.size() : Math.min(Integer.lowestOneBit(place), exchange.size() - place);
    }

    /** The distance to the last child, or 0 for a leaf. */
    static int farthestChild(Exchange exchange, int place) {
        return Integer.highestOneBit(span(exchange, place) - 1);
    }
}
