package jrun.launcher.options;

import java.util.List;

/**
 * One program of a command line or an appfile.
 *
 * @param options those that stood before it
 * @param words the program and its arguments
 */
public record Segment(Options options, List<String> words) {}
