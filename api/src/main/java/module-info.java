/** What a Java rank of a jrun job calls: see {@link jrun.api.Job}. */
module jrun.api {
    requires static org.jspecify;

    exports jrun.api;
}
