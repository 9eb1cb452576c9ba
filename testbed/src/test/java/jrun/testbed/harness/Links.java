package jrun.testbed.harness;

/** The TCP connections of a host's JVMs: its daemon's, and those of its Java ranks. */
public final class Links {
    private static final String RESET = """
            ss -Htnp state established | awk '/"java"/ { print $3, $4 }' |
              while read -r near far; do ss -Htn --kill src "$near" dst "$far"; done""";

    private Links() {}

    /** Resets them all, and returns how many there were. */
    public static int reset(Site site, Host host) {
        return site.shell(RESET).on(host).run().lines().size();
    }
}
