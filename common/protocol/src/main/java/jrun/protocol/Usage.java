package jrun.protocol;

/** What a rank has used in its life, together with its children. */
public record Usage(long wallMillis, long cpuMillis, long peakBytes) {}
