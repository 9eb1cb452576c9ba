package jrun.daemon;

import jrun.protocol.ClusterOrder;

/** A daemon's logins to its children, under {@code --tree-launch}: real ones, or simulated ones in tests. */
public interface Children {
    /** For a daemon that is a leaf by its nature. */
    Children NONE = new Children() {
        @Override
        public void logIn(ClusterOrder.LogIn order) {
            throw new IllegalStateException("this daemon has no children");
        }

        @Override
        public void end(ClusterOrder.EndLogin order) {
            throw new IllegalStateException("this daemon has no children");
        }
    };

    /** At most once. */
    void logIn(ClusterOrder.LogIn order);

    void end(ClusterOrder.EndLogin order);
}
