package jrun.daemon.pmix.helper;

import com.sun.jna.NativeLibrary;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jrun.os.ExitStatus;
import jrun.os.Scratch;

/**
 * Hosts libpmix until stdin ends. Its arguments are that library and a private directory. Messages come on stdin and go
 * to descriptor 3, since libpmix may print on stdout.
 */
public final class HelperMain {
    private final DataOutputStream toDaemon;

    private HelperMain(DataOutputStream toDaemon) {
        this.toDaemon = toDaemon;
    }

    public static void main(String[] arguments) {
        try {
            new HelperMain(new DataOutputStream(new BufferedOutputStream(new FileOutputStream("/proc/self/fd/3"))))
                    .serve(arguments[0], arguments[1], new DataInputStream(new BufferedInputStream(System.in)));
        } catch (IOException daemonIsDone) {
            // libpmix is not finalized: that can hang, and all that it has made is in the job's directories.
            Runtime.getRuntime().halt(ExitStatus.SUCCESS);
        }
    }

    private void serve(String file, String directory, DataInputStream fromDaemon) throws IOException {
        try {
            prepareJna(directory);
            // A spare gets this far before there is a job for it.
            NativeLibrary library = LibPmix.load(file);
            PmixHost host = new PmixHost(library, Setup.read(fromDaemon), this::send);
            send(host.start());
            while (true) {
                host.onMessage(HelperMessage.read(fromDaemon));
            }
        } catch (LinkageError | LibPmix.Failure e) {
            String reason = String.valueOf(e.getMessage()).strip();
            send(HelperMessage.saying(
                    HelperMessage.Kind.FAILED,
                    0,
                    "cannot run on " + file + ": " + reason + "\n  " + Setup.LIBRARY_ADVICE));
        }
    }

    /** From any thread. */
    private synchronized void send(HelperMessage message) {
        try {
            message.write(toDaemon);
            toDaemon.flush();
        } catch (IOException daemonIsGone) {
            Runtime.getRuntime().halt(ExitStatus.SUCCESS);
        }
    }

    /**
     * Unless JNA can load its own library from beside the archives, it unpacks one, loads it and deletes it. Left to
     * itself, it would also run ldconfig.
     */
    static void prepareJna(String privateDirectory) {
        System.setProperty("jna.platform.library.path", "");
        Optional.ofNullable(System.getProperty("jrun.archives"))
                .ifPresent(archives -> System.setProperty("jna.boot.library.path", archives));
        System.setProperty("jna.tmpdir", privateDirectory);
        for (String directory :
                List.of(privateDirectory, "/var/tmp", System.getProperty("user.home"), "/tmp", "/dev/shm")) {
            if (Scratch.hasRoom(directory) && allowsPrograms(directory)) {
                System.setProperty("jna.tmpdir", directory);
                return;
            }
        }
    }

    /** Many sites mount /tmp noexec. */
    private static boolean allowsPrograms(String directory) {
        File probe = new File(directory, ".jrun-probe-" + System.nanoTime());
        try {
            return probe.createNewFile() && probe.setExecutable(true) && probe.canExecute();
        } catch (IOException e) {
            return false;
        } finally {
            probe.delete();
        }
    }
}
