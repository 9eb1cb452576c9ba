package jrun.launcher.simulation;

import java.util.function.Consumer;

/** What can befall a remote host for good. */
enum Fault {
    DAEMON_KILLED(Node::killDaemon),
    DAEMON_TERMINATED(Node::terminateDaemon),
    DAEMON_FROZEN(node -> node.station().freeze()),
    HOST_CUT_OFF(node -> node.station().cutOff()),
    /** Only its links can tell of its death. */
    DAEMON_KILLED_WITH_ITS_SSH(node -> {
        node.killSsh();
        node.killDaemon();
    });

    private final Consumer<Node> effect;

    Fault(Consumer<Node> effect) {
        this.effect = effect;
    }

    void strike(Node node) {
        effect.accept(node);
    }
}
