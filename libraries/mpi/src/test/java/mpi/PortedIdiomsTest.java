package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.Ranks.Transport;
import org.junit.jupiter.api.Test;

/** What programs written for Open MPI's bindings take for granted. */
class PortedIdiomsTest {
    @Test
    void aRequestThatHasCompletedMayStillBeFreed() {
        Ranks.run(2, Transport.SHARED_MEMORY, world -> {
            Request barrier = world.iBarrier();
            barrier.waitFor();
            barrier.free();
            assertThat(barrier.isNull()).isTrue();
        });
    }

    @Test
    void slicesOfBytesAreInNativeOrder() {
        assertThat(MPI.slice(new byte[8], 4).order()).isEqualTo(ByteOrder.nativeOrder());
        assertThat(MPI.slice(ByteBuffer.allocateDirect(8), 4).order()).isEqualTo(ByteOrder.nativeOrder());
    }
}
