package jrun.os.hardware;

import java.util.Locale;

/** The kinds of hardware object that ranks are mapped over and bound to, from the smallest up. */
public enum Level {
    HWTHREAD,
    CORE,
    L2CACHE,
    L3CACHE,
    NUMA,
    SOCKET,
    NODE;

    /** Whether this is what a rank computes on, rather than something that several such share. */
    public boolean isCpu() {
        return this == HWTHREAD || this == CORE;
    }

    /** As users write it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
