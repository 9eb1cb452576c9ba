package jrun.daemon.pmi;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;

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

    /** A command of several lines starts with {@code mcmd}. */
    String command() throws ProtocolException {
        return get(fields.containsKey("mcmd") ? "mcmd" : "cmd");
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
