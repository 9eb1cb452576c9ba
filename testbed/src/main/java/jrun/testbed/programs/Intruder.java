package jrun.testbed.programs;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * {@code Intruder ADDRESS PORT [RECORDING]} does to one port what scanners and confused clients do, prints
 * {@code done}, and holds its idle connections open until stdin ends.
 */
public final class Intruder {
    private static final int IDLE_CONNECTIONS = 300;
    private static final int FLOOD_MEGABYTES = 300;

    private final String address;
    private final int port;

    private Intruder(String address, int port) {
        this.address = address;
        this.port = port;
    }

    public static void main(String[] args) throws IOException {
        Intruder intruder = new Intruder(args[0], Integer.parseInt(args[1]));
        Random random = new Random(1);
        for (int length = 0; length < 5000; length = length * 2 + 1) {
            byte[] junk = new byte[length];
            random.nextBytes(junk);
            intruder.send(junk, 0);
        }
        // Whatever field holds a frame's length, these make it huge, and then deliver.
        for (int filler : new int[] {0x7f, 0xff, 0x01}) {
            byte[] header = new byte[64];
            Arrays.fill(header, (byte) filler);
            intruder.send(header, FLOOD_MEGABYTES);
        }
        if (args.length > 2) {
            byte[] recording = Files.readAllBytes(Path.of(args[2]));
            for (int length = 1; length < recording.length; length *= 2) {
                intruder.send(Arrays.copyOf(recording, length), 0);
            }
            intruder.send(recording, 0);
            intruder.send(recording, FLOOD_MEGABYTES);
        }
        List<Socket> idle = new ArrayList<>();
        while (idle.size() < IDLE_CONNECTIONS) {
            idle.add(intruder.connect());
        }
        System.out.println("done");
        System.in.transferTo(OutputStream.nullOutputStream());
        for (Socket socket : idle) {
            socket.close();
        }
    }

    private Socket connect() throws IOException {
        return new Socket(address, port);
    }

    private void send(byte[] opening, int megabytesAfter) throws IOException {
        byte[] megabyte = new byte[1 << 20];
        try (Socket socket = connect()) {
            try {
                socket.getOutputStream().write(opening);
                for (int i = 0; i < megabytesAfter; i++) {
                    socket.getOutputStream().write(megabyte);
                }
                socket.shutdownOutput();
                socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            } catch (IOException hungUp) {
                // Being thrown out is the expected answer.
            }
        }
    }
}
