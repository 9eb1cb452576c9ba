package jrun.os;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Arguments, variables and file names are bytes, which the JVM would recode. Here they become strings without loss:
 * UTF-8, with each byte that is not valid UTF-8 standing as one of the lone surrogates U+DC80 to U+DCFF.
 */
public final class OsText {
    private static final int ESCAPE_BASE = 0xDC00;

    private OsText() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int from, int to) {
        String plain = new String(bytes, from, to - from, UTF_8);
        if (plain.indexOf('\uFFFD') < 0) {
            return plain;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
        CharBuffer out = CharBuffer.allocate(to - from);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE_BASE + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        if (isAscii(text)) {
            return text.getBytes(US_ASCII);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
        int plainFrom = 0;
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int escaped = text.codePointAt(i) - ESCAPE_BASE;
            if (escaped >= 0x80 && escaped <= 0xFF) {
                out.writeBytes(text.substring(plainFrom, i).getBytes(UTF_8));
                out.write(escaped);
                plainFrom = i + 1;
            }
        }
        out.writeBytes(text.substring(plainFrom).getBytes(UTF_8));
        return out.toByteArray();
    }

    /** The file with this absolute name. A URI is the one way to give the JDK a name as bytes. */
    public static Path path(String absoluteName) {
        if (isAscii(absoluteName)) {
            return Path.of(absoluteName);
        }
        StringBuilder uri = new StringBuilder("file://");
        byte previous = 0;
        for (byte b : encode(absoluteName)) {
            if (b != '/') {
                uri.append('%').append(HexFormat.of().toHexDigits(b));
            } else if (previous != '/') {
                uri.append('/');
            }
            previous = b;
        }
        return Path.of(URI.create(uri.toString()));
    }

    /** The absolute name of a file; the inverse of {@link #path}. */
    public static String name(Path path) {
        if (path.isAbsolute() && isAscii(path.toString())) {
            return path.toString();
        }
        String uri = path.toUri().getRawPath();
        int end = uri.length() > 1 && uri.endsWith("/") ? uri.length() - 1 : uri.length();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(end);
        for (int i = 0; i < end; i += uri.charAt(i) == '%' ? 3 : 1) {
            bytes.write(uri.charAt(i) == '%' ? HexFormat.fromHexDigits(uri, i + 1, i + 3) : uri.charAt(i));
        }
        return decode(bytes.toByteArray());
    }

    /** Such text is the same in every locale. */
    public static boolean isAscii(String text) {
        return new String(text.getBytes(US_ASCII), US_ASCII).equals(text);
    }

    /** {@code name} as seen from the absolute {@code directory}. */
    public static String resolve(String directory, String name) {
        if (name.startsWith("/")) {
            return name;
        }
        return directory.endsWith("/") ? directory + name : directory + "/" + name;
    }

    /** One word for bash that stands for exactly this text. */
    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
