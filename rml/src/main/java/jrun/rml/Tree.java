package jrun.rml;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The routing tree over the names 0 to {@code size - 1}. The parent of {@code n} is {@code (n - 1) / radix}, unless
 * {@code n} is one of {@code underRoot}, which hang from the root together with their subtrees.
 *
 * @param gone those that the root has dropped; one keeps its place, and cuts off its children until they are adopted
 * @param epoch how often children have been adopted, and so routes have changed
 */
public record Tree(int size, int radix, Names underRoot, Names gone, int epoch) {
    public static final int ROOT = 0;

    public Tree {
        if (size < 1 || radix < 1) {
            throw new IllegalArgumentException("a tree of size " + size + " and radix " + radix);
        }
    }

    public Tree(int size, int radix, Names underRoot) {
        this(size, radix, underRoot, Names.NONE, 0);
    }

    /** Every endpoint linked to the root, as when daemons have just called back. */
    public static Tree star(int size) {
        return new Tree(size, size, Names.NONE);
    }

    public Tree without(int name) {
        return new Tree(size, radix, underRoot, gone.plus(List.of(name)), epoch);
    }

    /** The next epoch, in which these hang from the root. */
    public Tree adopting(Collection<Integer> orphans) {
        return new Tree(size, radix, underRoot.plus(orphans), gone, epoch + 1);
    }

    /** Whether any endpoint's messages pass through one that is not the root. */
    boolean hasRelays() {
        for (long name = radix + 1L; name < size; name++) {
            if (parent((int) name) != ROOT && !gone.contains((int) name)) {
                return true;
            }
        }
        return false;
    }

    public boolean contains(int name) {
        return name >= 0 && name < size;
    }

    public int parent(int name) {
        if (name == ROOT || !contains(name)) {
            throw new IllegalArgumentException(name + " has no parent in a tree of size " + size);
        }
        return underRoot.contains(name) ? ROOT : (name - 1) / radix;
    }

    public List<Integer> children(int name) {
        List<Integer> children = new ArrayList<>();
        long first = (long) name * radix + 1;
        long end = Math.min(first + radix, size);
        for (long child = first; child < end; child++) {
            if (parent((int) child) == name) {
                children.add((int) child);
            }
        }
        if (name == ROOT) {
            underRoot.toList().stream()
                    .filter(adopted -> adopted >= end && adopted < size)
                    .forEach(children::add);
        }
        return children;
    }

    boolean areNeighbours(int a, int b) {
        // A parent's name is always the lower one.
        return a != b
                && contains(a)
                && contains(b)
                && parent(Math.max(a, b)) == Math.min(a, b)
                && !gone.contains(a)
                && !gone.contains(b);
    }

    /** The neighbour of {@code from} on the way to a different endpoint {@code to}. */
    int nextHop(int from, int to) {
        for (int below = to; below > from; below = parent(below)) {
            if (parent(below) == from) {
                return below;
            }
        }
        return parent(from);
    }

    /** {@code name} and all that is reached through it. */
    public Names subtree(int name) {
        List<Integer> found = new ArrayList<>();
        // The list accepts every name, so the search visits them all.
        anyInSubtree(name, each -> !found.add(each));
        return Names.of(found);
    }

    /** Those that are gone do not count. */
    boolean subtreeMeets(int name, Names names) {
        return anyInSubtree(name, each -> names.contains(each) && !gone.contains(each));
    }

    /** The children that are not gone, or that have someone below them who is not. */
    Set<Integer> livingBranches(int name) {
        Set<Integer> branches = new HashSet<>(children(name));
        branches.removeIf(child -> !anyInSubtree(child, each -> !gone.contains(each)));
        return branches;
    }

    /** Breadth first, since radix 1 makes a tree as deep as it is large. */
    private boolean anyInSubtree(int name, IntPredicate test) {
        List<Integer> queue = new ArrayList<>(List.of(name));
        for (int next = 0; next < queue.size(); next++) {
            if (test.test(queue.get(next))) {
                return true;
            }
            queue.addAll(children(queue.get(next)));
        }
        return false;
    }
}
