package jrun.protocol;

/** A rank has become this process. */
public record RankStart(int rank, long pid) {}
