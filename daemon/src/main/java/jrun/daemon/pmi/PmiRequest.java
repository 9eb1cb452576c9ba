package jrun.daemon.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import jrun.os.OsText;

/** One line of PMI-1: {@code cmd=NAME key=value ...}. Each character stands for one byte. */
record PmiRequest(Map<String, String> fields) {
    /** Words without {@code =} are skipped, and {@code value} and {@code message} run to the end of the line. */
    static PmiRequest parse(String line) {
        Map<String, String> fields = new HashMap<>();
        int start = 0;
        while (start < line.length()) {
            int space = line.indexOf(' ', start);
            int end = space < 0 ? line.length() : space;
            int equals = line.indexOf('=', start);
            if (equals >= 0 && equals < end) {
                String key = line.substring(start, equals);
                end = key.equals("value") || key.equals("message") ? line.length() : end;
                fields.putIfAbsent(key, line.substring(equals + 1, end));
            }
            start = end + 1;
        }
        return new PmiRequest(fields);
    }

    String command() throws ProtocolException {
        return get("cmd");
    }

    /** In the form of {@link OsText}. */
    String text(String key) throws ProtocolException {
        return OsText.decode(get(key).getBytes(ISO_8859_1));
    }

    /** A number that may be left out when it is 0. */
    int count(String key) throws ProtocolException {
        return fields.containsKey(key) ? number(key) : 0;
    }

    String get(String key) throws ProtocolException {
        String value = fields.get(key);
        if (value == null) {
            throw new ProtocolException("a request without " + key + "=");
        }
        return value;
    }

    int number(String key) throws ProtocolException {
        try {
            return Integer.parseInt(get(key));
        } catch (NumberFormatException e) {
            throw new ProtocolException("a request whose " + key + " is no number");
        }
    }
}
