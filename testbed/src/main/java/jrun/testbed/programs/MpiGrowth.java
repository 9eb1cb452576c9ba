package jrun.testbed.programs;

import java.nio.IntBuffer;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import mpi.io.File;

/** Jobs of package mpi that spawn, connect, or lose ranks, in the way that the first argument names. */
public final class MpiGrowth {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    private MpiGrowth() {}

    public static void main(String[] args) {
        MPI.Init(args);
        switch (args[0]) {
            case "parent" -> parent();
            case "child" -> useAll(Intercomm.getParent().merge(true), Intercomm.getParent());
            case "server" -> serve();
            case "client" -> call();
            case "survive" -> survive();
            case "replacement" -> report(Intercomm.getParent().merge(true));
            default -> throw new IllegalArgumentException(args[0]);
        }
        MPI.Finalize();
    }

    private static void parent() {
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        try {
            spawn(WORLD, "child", 1, "nowhere");
        } catch (MPIException e) {
            say(WORLD, "class " + e.getErrorClass() + ": " + e.getMessage());
        }
        Intercomm children = spawn(WORLD, "child", 2, "");
        useAll(children.merge(false), children);
    }

    private static Intercomm spawn(Intracomm parents, String role, int count, String host) {
        Info info = new Info();
        if (!host.isEmpty()) {
            info.set("host", host);
        }
        return parents.spawn("programs.jar", new String[] {"MpiGrowth", role}, count, info, 0, null);
    }

    /** A window and a file over the ranks of two jobs. */
    private static void useAll(Intracomm all, Intercomm inter) {
        IntBuffer sum = IntBuffer.allocate(1);
        Win win = new Win(sum, 1, 1, MPI.INFO_NULL, all);
        win.fence(0);
        win.accumulate(IntBuffer.wrap(new int[] {all.getRank()}), 1, MPI.INT, 0, 0, 1, MPI.INT, MPI.SUM);
        win.free();
        File file = new File(all, "order", MPI.MODE_CREATE | MPI.MODE_WRONLY);
        file.writeOrdered(new byte[] {(byte) ('a' + all.getRank())}, 1, MPI.BYTE);
        file.close();
        say(all, "sum " + sum.get(0));
        report(all);
        all.free();
        inter.disconnect();
    }

    private static void serve() {
        String port = Intracomm.openPort();
        Intracomm.publishName("sums", port);
        System.out.println("published");
        report(WORLD.accept(port, 0).merge(false));
        Intracomm.unpublishName("sums", port);
        Intracomm.closePort(port);
    }

    private static void call() {
        report(WORLD.connect(Intracomm.lookupName("sums"), 0).merge(true));
    }

    /** The last rank waits to be killed, alone or with its host. */
    private static void survive() {
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        WORLD.agree(0);
        System.out.println("ready");
        try {
            WORLD.recv(null, 0, MPI.INT, WORLD.getRank() == 0 ? WORLD.getSize() - 1 : 0, 0);
        } catch (MPIException e) {
            say(
                    WORLD,
                    "class " + e.getErrorClass() + ", failed "
                            + WORLD.getFailed().getSize());
            WORLD.revoke();
        }
        report(spawn(WORLD.shrink(), "replacement", 1, "n3").merge(false));
    }

    private static void report(Intracomm all) {
        say(all, "hosts " + all.allGatherObjects(MPI.getProcessorName()));
    }

    private static void say(Intracomm comm, String text) {
        if (comm.getRank() == 0) {
            System.out.println(text);
        }
    }
}
