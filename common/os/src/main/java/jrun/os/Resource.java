package jrun.os;

import java.util.StringTokenizer;

/** What {@code ulimit} limits, under the names that {@code prlimit} has for them. */
public enum Resource {
    CPU("cpu time"),
    FSIZE("file size"),
    DATA("data size"),
    STACK("stack size"),
    CORE("core file size"),
    RSS("resident set"),
    NPROC("processes"),
    NOFILE("open files"),
    MEMLOCK("locked memory"),
    AS("address space"),
    LOCKS("file locks"),
    SIGPENDING("pending signals"),
    MSGQUEUE("msgqueue size"),
    NICE("nice priority"),
    RTPRIO("realtime priority"),
    RTTIME("realtime timeout");

    public static final long UNLIMITED = Long.MAX_VALUE;

    /** Read early: when descriptors have run out, it no longer can be. */
    private static final String OWN = ProcFiles.read("/proc/self/limits");

    private final String label;

    /** In the kernel's units. */
    public record Limit(Resource resource, long soft, long hard) {}

    Resource(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    /** This process's. */
    public Limit own() {
        return in(OWN, new Limit(this, UNLIMITED, UNLIMITED));
    }

    /** From a listing in the form of {@code /proc/PID/limits}. */
    Limit in(String listing, Limit ifAbsent) {
        int at = listing.indexOf("Max " + label);
        if (at < 0) {
            return ifAbsent;
        }
        StringTokenizer values = new StringTokenizer(listing.substring(at + ("Max " + label).length()));
        return new Limit(this, parse(values.nextToken()), parse(values.nextToken()));
    }

    public static String format(long value) {
        return value == UNLIMITED ? "unlimited" : Long.toString(value);
    }

    private static long parse(String value) {
        long number = value.equals("unlimited") ? -1 : Long.parseUnsignedLong(value);
        return number < 0 ? UNLIMITED : number;
    }
}
