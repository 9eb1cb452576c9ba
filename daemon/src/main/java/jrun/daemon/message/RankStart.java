package jrun.daemon.message;

/** A rank has become this process. */
public record RankStart(int rank, long pid) {}
