package mpi.internal.collective;

/**
 * One rank's view of a binomial tree. Places count round the ring from the root. A rank's children are 1, 2, 4 ...
 * places on, and each subtree is a run of consecutive places.
 */
final class BinomialTree {
    private final Exchange exchange;
    private final int place;

    BinomialTree(Exchange exchange, int root) {
        this.exchange = exchange;
        this.place = exchange.neighbour(-root);
    }

    int place() {
        return place;
    }

    boolean isRoot() {
        return place == 0;
    }

    int parent() {
        return exchange.neighbour(-Integer.lowestOneBit(place));
    }

    /** The number of ranks in this rank's subtree, with itself. */
    int span() {
        return isRoot() ? exchange.size() : Math.min(Integer.lowestOneBit(place), exchange.size() - place);
    }

    /** The distance to the last child, or 0 for a leaf. */
    int farthestChild() {
        return Integer.highestOneBit(span() - 1);
    }

    int spanOfChild(int distance) {
        return Math.min(distance, span() - distance);
    }
}
