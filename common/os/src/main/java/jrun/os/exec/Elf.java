package jrun.os.exec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import jrun.os.OsText;

/** What the first bytes of an ELF file say about where it can run. */
record Elf(int type, int machine, Optional<String> loader) {
    private static final int EXECUTABLE = 2;
    private static final int POSITION_INDEPENDENT = 3;
    private static final int INTERPRETER_SEGMENT = 3;
    private static final int I386 = 3;
    private static final int POWER = 21;
    private static final int ARM = 40;
    private static final int X86_64 = 62;
    private static final int AARCH64 = 183;
    private static final int RISC_V = 243;
    private static final int HEADER_BYTES = 64;

    static Optional<Elf> parse(byte[] head) {
        if (head.length < HEADER_BYTES) {
            return Optional.empty();
        }
        ByteBuffer file = ByteBuffer.wrap(head).order(head[5] == 2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return Optional.of(new Elf(file.getChar(16), file.getChar(18), loader(file, head[4] == 2)));
    }

    private static Optional<String> loader(ByteBuffer file, boolean wide) {
        try {
            int at = wide ? (int) file.getLong(32) : file.getInt(28);
            for (int left = file.getChar(wide ? 56 : 44); left > 0; left--, at += file.getChar(wide ? 54 : 42)) {
                if (file.getInt(at) == INTERPRETER_SEGMENT) {
                    int from = wide ? (int) file.getLong(at + 8) : file.getInt(at + 4);
                    int to = from;
                    while (file.get(to) != 0) {
                        to++;
                    }
                    byte[] name = new byte[to - from];
                    file.get(from, name);
                    return Optional.of(OsText.decode(name));
                }
            }
            return Optional.empty();
        } catch (IndexOutOfBoundsException furtherIn) {
            return Optional.empty();
        }
    }

    boolean isProgram() {
        return type == EXECUTABLE || type == POSITION_INDEPENDENT;
    }

    boolean runsBeside(Elf host) {
        return machine == host.machine
                || (machine == I386 && host.machine == X86_64)
                || (machine == ARM && host.machine == AARCH64);
    }

    String machineName() {
        return switch (machine) {
            case I386 -> "i386";
            case POWER -> "ppc64";
            case ARM -> "32-bit Arm";
            case X86_64 -> "x86-64";
            case AARCH64 -> "aarch64";
            case RISC_V -> "RISC-V";
            default -> "ELF machine " + machine;
        };
    }
}
