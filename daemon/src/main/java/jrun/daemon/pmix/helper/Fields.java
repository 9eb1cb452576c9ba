package jrun.daemon.pmix.helper;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jrun.os.OsText;

/** The parts of a {@link HelperMessage}'s data, one after another. Text is in the form of {@link OsText}. */
public final class Fields {
    private Fields() {}

    /** Builds the data. */
    public static final class Writer {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();

        public Writer number(int value) {
            out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
            return this;
        }

        public Writer flag(boolean value) {
            return number(value ? 1 : 0);
        }

        public Writer bytes(byte[] value) {
            number(value.length);
            out.writeBytes(value);
            return this;
        }

        public Writer text(String value) {
            return bytes(OsText.encode(value));
        }

        public Writer texts(List<String> values) {
            number(values.size());
            values.forEach(this::text);
            return this;
        }

        public Writer numbers(int[] values) {
            number(values.length);
            for (int value : values) {
                number(value);
            }
            return this;
        }

        public byte[] toBytes() {
            return out.toByteArray();
        }
    }

    /** Takes the parts in the order in which they were written. */
    public static final class Reader {
        private final ByteBuffer in;

        public Reader(byte[] data) {
            this.in = ByteBuffer.wrap(data);
        }

        public int number() {
            return in.getInt();
        }

        public boolean flag() {
            return number() != 0;
        }

        public byte[] bytes() {
            byte[] value = new byte[number()];
            in.get(value);
            return value;
        }

        public String text() {
            return OsText.decode(bytes());
        }

        public List<String> texts() {
            List<String> values = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                values.add(text());
            }
            return values;
        }

        public int[] numbers() {
            int[] values = new int[number()];
            for (int i = 0; i < values.length; i++) {
                values[i] = number();
            }
            return values;
        }
    }
}
