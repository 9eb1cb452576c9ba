package jrun.launcher;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import jrun.daemon.message.Json;
import jrun.daemon.message.PoolOrder;

/** Pays, on a second core, for the first use of what nearly every run needs, while the first core reads the options. */
final class Preload implements Runnable {
    @Override
    public void run() {
        try {
            Json.fromText(PoolOrder.class, Json.toText(new PoolOrder.Shutdown()));
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).close();
            Selector.open().close();
            ServerSocketChannel.open(StandardProtocolFamily.INET).close();
        } catch (IOException e) {
            // Whoever needs it for real will say so.
        }
    }
}
