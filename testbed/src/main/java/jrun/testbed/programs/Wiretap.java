package jrun.testbed.programs;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code Wiretap PORT ADDRESS PORT} relays one connection, and records it in the files "up" and "down". */
public final class Wiretap {
    private Wiretap() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try (ServerSocket server = new ServerSocket(Integer.parseInt(args[0]))) {
            System.out.println("listening");
            try (Socket client = server.accept();
                    Socket target = new Socket(args[1], Integer.parseInt(args[2]))) {
                Thread down = new Thread(() -> relay(target, client, "down"));
                down.start();
                relay(client, target, "up");
                down.join();
            }
        }
    }

    private static void relay(Socket from, Socket to, String file) {
        try (OutputStream recording = Files.newOutputStream(Path.of(file))) {
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[8192];
            for (int n = in.read(buffer); n >= 0; n = in.read(buffer)) {
                recording.write(buffer, 0, n);
                to.getOutputStream().write(buffer, 0, n);
            }
            to.shutdownOutput();
        } catch (IOException e) {
            System.err.println(file + ": " + e);
        }
    }
}
