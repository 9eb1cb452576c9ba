package jrun.protocol.spec;

/** A training framework whose ranks find each other through a server that rank 0 runs: the coordinator. */
public enum Framework {
    TORCH,
    JAX
}
