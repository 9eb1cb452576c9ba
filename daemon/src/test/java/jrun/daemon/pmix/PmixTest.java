package jrun.daemon.pmix;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class PmixTest {
    private static final String NAMESPACE = "jrun-0123456789abcdef";

    @Property(tries = 100)
    void aGreetingNamesItsRankOnlyOnceThatHasArrived(@ForAll @Size(max = 40) byte[] before, @ForAll int rank) {
        byte[] greeting = ByteBuffer.allocate(before.length + NAMESPACE.length() + 1 + Integer.BYTES)
                .put(before)
                .put((NAMESPACE + '\0').getBytes(US_ASCII))
                .putInt(rank)
                .array();
        assertThat(Traffic.rankIn(greeting, NAMESPACE)).hasValue(rank);
        assertThat(Traffic.rankIn(greeting, "jrun-another")).isEmpty();
        for (int length = 0; length < greeting.length; length++) {
            assertThat(Traffic.rankIn(Arrays.copyOf(greeting, length), NAMESPACE))
                    .isEmpty();
        }
    }

    @Example
    void theLibraryIsToldFromItsNamesakes() {
        String others = mapping("/opt/libpmix/lib/libc.so.6") + mapping("/opt/lib/libpmix_mca_common_dstore.so.1");
        assertThat(libpmixIn(others)).isEmpty();
        assertThat(libpmixIn(others + mapping("/my mpi/libpmix.so.2.6.2"))).contains("/my mpi/libpmix.so.2.6.2");
        assertThat(libpmixIn(mapping("/wheel/libpmix-1a2b.so.2"))).contains("/wheel/libpmix-1a2b.so.2");
    }

    private static Optional<String> libpmixIn(String maps) {
        return LoadedLibrary.mappedIn(maps, "libpmix");
    }

    private static String mapping(String file) {
        return "7f0000000000-7f0000001000 r--p 00000000 fe:00 1234       " + file + "\n";
    }
}
