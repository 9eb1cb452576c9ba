package jrun.launcher.plan.output;

import java.io.ByteArrayOutputStream;

/** Puts a tag at the start of each line that goes to one destination, and nowhere else. */
final class Tagger {
    private static final int NOBODY = -1;

    /** Whose line is unfinished. */
    private long writer = NOBODY;

    /** @param source a number for the job, rank and stream, not negative */
    byte[] tag(long source, byte[] tag, byte[] chunk) {
        ByteArrayOutputStream tagged = new ByteArrayOutputStream(chunk.length + chunk.length / 4 + tag.length);
        int from = 0;
        while (from < chunk.length) {
            if (writer != source) {
                if (writer != NOBODY) {
                    // The rest of the interrupted line will get a tag of its own.
                    tagged.write('\n');
                }
                tagged.writeBytes(tag);
            }
            int to = from;
            while (to < chunk.length - 1 && chunk[to] != '\n') {
                to++;
            }
            tagged.write(chunk, from, to + 1 - from);
            writer = chunk[to] == '\n' ? NOBODY : source;
            from = to + 1;
        }
        return tagged.toByteArray();
    }
}
