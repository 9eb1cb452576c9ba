package jrun.protocol;

/** A process, anywhere in a cluster: its job's number there, and its rank in that job. */
public record ProcessId(int job, int rank) {}
