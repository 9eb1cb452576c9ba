package jrun.daemon.pmix.helper;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The TCP socket on which libpmix listens, which is the only listening one in this process. */
record ServerPort(NativeLibrary libc, int descriptor, int number) {
    private static final int MAX_DESCRIPTOR = 1024;
    private static final int AF_INET = 2;
    private static final int SOL_SOCKET = 1;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int SO_ACCEPTCONN = 30;

    private static final short LOAD_HALF_WORD = 0x28;
    private static final short JUMP_IF_EQUAL = 0x15;
    private static final short KEEP_BYTES = 0x06;
    private static final int INSTRUCTION_BYTES = 8;

    static ServerPort find(NativeLibrary libc) {
        for (int descriptor = 0; descriptor < MAX_DESCRIPTOR; descriptor++) {
            int[] listening = {0};
            byte[] address = new byte[16];
            call(libc, "getsockopt", descriptor, SOL_SOCKET, SO_ACCEPTCONN, listening, new int[] {Integer.BYTES});
            if (listening[0] != 0
                    && call(libc, "getsockname", descriptor, address, new int[] {address.length})
                    && ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()).getShort() == AF_INET) {
                return new ServerPort(libc, descriptor, ByteBuffer.wrap(address).getChar(2));
            }
        }
        throw new LibPmix.Failure("it listens on no TCP port");
    }

    /** Has the kernel drop all packets but those from this port, and returns whether it agreed to. */
    boolean admitOnly(int sourcePort) {
        // A classic BPF program. It sees the TCP header, which starts with the source port.
        ByteBuffer code = Arena.struct(4 * INSTRUCTION_BYTES);
        instruct(code, LOAD_HALF_WORD, 0, 0);
        instruct(code, JUMP_IF_EQUAL, 1, sourcePort);
        instruct(code, KEEP_BYTES, 0, -1);
        instruct(code, KEEP_BYTES, 0, 0);
        ByteBuffer program = Arena.struct(2 * Long.BYTES)
                .putShort(0, (short) (code.position() / INSTRUCTION_BYTES))
                .putLong(Long.BYTES, Pointer.nativeValue(new Arena().copyOf(code)));
        return call(
                libc,
                "setsockopt",
                descriptor,
                SOL_SOCKET,
                SO_ATTACH_FILTER,
                new Arena().copyOf(program),
                program.capacity());
    }

    private static void instruct(ByteBuffer code, short operation, int skipIfFalse, int operand) {
        code.putShort(operation).put((byte) 0).put((byte) skipIfFalse).putInt(operand);
    }

    private static boolean call(NativeLibrary libc, String function, Object... arguments) {
        return libc.getFunction(function).invokeInt(arguments) == 0;
    }
}
