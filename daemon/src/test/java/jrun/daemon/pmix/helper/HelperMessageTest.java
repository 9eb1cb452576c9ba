package jrun.daemon.pmix.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import jrun.daemon.wireup.Nodes;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class HelperMessageTest {
    @Property(tries = 100)
    void aMessageSurvivesThePipeAndNoPrefixIsOne(
            @ForAll HelperMessage.Kind kind,
            @ForAll int request,
            @ForAll int subject,
            @ForAll @Size(max = 20) byte[] data)
            throws IOException {
        HelperMessage message = new HelperMessage(kind, request, subject, data);
        ByteArrayOutputStream pipe = new ByteArrayOutputStream();
        message.write(new DataOutputStream(pipe));
        assertThat(HelperMessage.read(from(pipe.toByteArray())))
                .usingRecursiveComparison()
                .isEqualTo(message);
        assertThatThrownBy(() -> HelperMessage.read(from(Arrays.copyOf(pipe.toByteArray(), pipe.size() - 1))))
                .isInstanceOf(IOException.class);
    }

    @Example
    void anOversizedMessageIsRefusedByItsLength() {
        byte[] header = ByteBuffer.allocate(13)
                .putInt(9, HelperMessage.MAX_DATA_BYTES + 1)
                .array();
        assertThatThrownBy(() -> HelperMessage.read(from(header))).isInstanceOf(ProtocolException.class);
    }

    @Property(tries = 50)
    void theSetupSurvivesThePipe(
            @ForAll @StringLength(max = 20) String text, @ForAll @Size(max = 9) int[] nodeOfRank, @ForAll int number)
            throws IOException {
        Nodes nodes = new Nodes(List.of(text, "n2"), nodeOfRank);
        StructLayout job = new StructLayout("job", nodes, List.of(number, 4));
        Setup setup = new Setup(job, "/tmp", 1, number, 3, List.of(new Setup.Place("0-1", text)), List.of("", text));
        ByteArrayOutputStream pipe = new ByteArrayOutputStream();
        setup.write(new DataOutputStream(pipe));
        assertThat(Setup.read(from(pipe.toByteArray())))
                .usingRecursiveComparison()
                .isEqualTo(setup);
    }

    private static DataInputStream from(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }
}
