package jrun.protocol.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Records as JSON, on Jackson's streaming layer: its object mappers add 50 to 500 ms to the start of every JVM.
 *
 * <p>A component may be a record, a sealed interface of records, an enum, a string, int, long, boolean or Duration, or
 * an Optional, List or string-keyed Map of these. In a message it may also be a {@code byte[]}, which follows the JSON
 * as it is.
 */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    /** One line. */
    public static String toText(Object value) {
        return write(value, false, new ArrayList<>()).toString(StandardCharsets.UTF_8);
    }

    public static String toIndentedText(Object value) {
        return write(value, true, new ArrayList<>()).toString(StandardCharsets.UTF_8);
    }

    public static <T> T fromText(Class<T> type, String text) throws ProtocolException {
        return read(type, ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)), ByteBuffer.allocate(0));
    }

    /** The length of the JSON, the JSON, and then each byte array in the order of its mention. */
    public static byte[] toMessage(Object value) {
        List<byte[]> attachments = new ArrayList<>();
        byte[] json = write(value, false, attachments).toByteArray();
        int length = Integer.BYTES + json.length;
        for (byte[] attachment : attachments) {
            length += attachment.length;
        }
        ByteBuffer message = ByteBuffer.allocate(length).putInt(json.length).put(json);
        for (byte[] attachment : attachments) {
            message.put(attachment);
        }
        return message.array();
    }

    public static <T> T fromMessage(Class<T> type, ByteBuffer message) throws ProtocolException {
        int length = message.remaining() < Integer.BYTES ? -1 : message.getInt();
        if (length < 0 || length > message.remaining()) {
            throw new ProtocolException("a truncated " + type.getSimpleName());
        }
        ByteBuffer json = message.slice(message.position(), length);
        return read(type, json, message.position(message.position() + length));
    }

    private static ByteArrayOutputStream write(Object value, boolean indent, List<byte[]> attachments) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            if (indent) {
                out.setPrettyPrinter(
                        new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
            }
            new JsonWriter(out, attachments).write(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }

    private static <T> T read(Class<T> type, ByteBuffer json, ByteBuffer attachments) throws ProtocolException {
        byte[] text = new byte[json.remaining()];
        json.get(text);
        try (JsonParser in = FACTORY.createParser(text)) {
            in.nextToken();
            return type.cast(new JsonReader(in, attachments).read(type));
        } catch (IOException | IllegalArgumentException e) {
            throw new ProtocolException("a malformed " + type.getSimpleName() + ": " + e.getMessage());
        }
    }
}
