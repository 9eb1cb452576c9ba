package jrun.daemon;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import jrun.daemon.message.Json;
import jrun.daemon.message.PoolOrder;
import jrun.daemon.os.JdkTuning;
import jrun.daemon.os.Threads;
import jrun.daemon.os.Trouble;

/** Pays, on a second core, for the first use of what nearly every job needs, while the first core gets started. */
public final class Preload {
    private Preload() {}

    /** The first thing that a launcher or daemon does. */
    public static void begin() {
        JdkTuning.apply();
        Threads.start("preload", Preload::load);
        Trouble.prepare();
    }

    private static void load() {
        try {
            Json.fromText(PoolOrder.class, Json.toText(new PoolOrder.Shutdown()));
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
            Selector.open().close();
            ServerSocketChannel.open(StandardProtocolFamily.INET).close();
        } catch (IOException e) {
            // Whoever needs it for real will say so.
        }
        Installation.noteStart();
    }
}
