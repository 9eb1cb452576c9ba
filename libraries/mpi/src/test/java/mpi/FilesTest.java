package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mpi.Ranks.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import mpi.Ranks.Transport;
import mpi.io.File;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
    private static final int CREATE = MPI.MODE_CREATE | MPI.MODE_RDWR;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"native", "external32"})
    void viewsInterleaveTheRanksData(String representation) throws IOException {
        int count = 300_001;
        Ranks.run(3, Transport.MIXED, world -> {
            File file = new File(world, name(), CREATE);
            Datatype pairs = Datatype.createResized(Datatype.createContiguous(1000, MPI.INT), 0, 3000 * Integer.BYTES);
            pairs.commit();
            file.setView(8 + 4000L * world.getRank(), MPI.INT, pairs, representation);
            int[] own = IntStream.range(0, count)
                    .map(i -> i / 1000 * 3000 + 1000 * world.getRank() + i % 1000)
                    .toArray();
            assertThat(file.writeAll(own, count, MPI.INT).getCount(MPI.INT)).isEqualTo(count);
            assertThat(file.getPosition()).isEqualTo(count);
            assertThat(file.getByteOffset(1001)).isEqualTo(8 + 4L * own[1001]);
            file.sync();
            int[] back = new int[count];
            file.readAtAllBegin(0, back, count, MPI.INT);
            assertThat(file.readAtAllEnd(back).getCount(MPI.INT)).isEqualTo(count);
            assertThat(back).isEqualTo(own);
            file.seek(0, MPI.SEEK_END);
            assertThat(file.getPosition()).isEqualTo(world.getRank() == 2 ? count : count + 999);
            file.seek(-1, MPI.SEEK_CUR);
            assertThat(file.iRead(IntBuffer.allocate(5), 5, MPI.INT)
                            .waitStatus()
                            .getCount(MPI.INT))
                    .isEqualTo(1);
            file.close();
        });
        IntBuffer stored = ByteBuffer.wrap(Files.readAllBytes(Path.of(name())))
                .position(8)
                .slice()
                .order(representation.equals("native") ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN)
                .asIntBuffer();
        assertThat(IntStream.range(0, 900_000).filter(i -> stored.get(i) != i)).isEmpty();
    }

    @Test
    void theSharedPositionGivesEachWriteItsOwnPlace() throws IOException {
        Files.writeString(Path.of(name()), ">");
        Ranks.run(3, Transport.MIXED, world -> {
            File file = new File(world, name(), MPI.MODE_WRONLY | MPI.MODE_APPEND);
            byte[] own = Integer.toString(world.getRank()).repeat(4).getBytes(UTF_8);
            file.writeOrdered(own, world.getRank() + 1, MPI.BYTE);
            file.setAtomicity(true);
            for (int i = 0; i < 20; i++) {
                file.writeShared(own, 4, MPI.BYTE);
            }
            file.seekShared(-7, MPI.SEEK_CUR);
            assertThat(file.getPositionShared()).isEqualTo(240);
            file.close();
        });
        assertThat(Files.readString(Path.of(name()))).matches(">011222(0000|1111|2222){60}");
    }

    @Test
    void aFailureComesAtEveryRankWithItsClass() {
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            fails(
                    MPI.ERR_NO_SUCH_FILE,
                    name() + "': no such file or directory (rank 0",
                    () -> new File(world, name(), MPI.MODE_RDONLY));
            fails(MPI.ERR_AMODE, "MODE_RDONLY", () -> new File(world, name(), MPI.MODE_CREATE));
            String own = name() + world.getRank();
            fails(MPI.ERR_NO_SUCH_FILE, "(rank 1", () -> new File(world, own, CREATE));
            File file = new File(world, name(), CREATE | MPI.MODE_EXCL | MPI.MODE_DELETE_ON_CLOSE);
            fails(MPI.ERR_FILE_EXISTS, "exists already", () -> new File(world, name(), CREATE | MPI.MODE_EXCL));
            file.setSize(10);
            file.preallocate(4);
            assertThat(file.getSize()).isEqualTo(10);
            file.setView(0, MPI.INT, MPI.INT, "native");
            fails(MPI.ERR_TYPE, "3 bytes", () -> file.write(new byte[3], 3, MPI.BYTE));
            File reading = new File(world, name(), MPI.MODE_RDONLY);
            fails(MPI.ERR_READ_ONLY, "not open for writing", () -> reading.writeAt(0, new byte[1], 1, MPI.BYTE));
            reading.close();
            file.close();
            fails(MPI.ERR_FILE, "closed", file::getSize);
            assertThat(Path.of(name())).doesNotExist();
        });
    }

    private String name() {
        return directory.resolve("data").toString();
    }
}
