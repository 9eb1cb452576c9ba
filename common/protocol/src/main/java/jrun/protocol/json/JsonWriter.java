package jrun.protocol.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The writing half of {@link Json}. */
record JsonWriter(JsonGenerator out, List<byte[]> attachments) {

    void write(@Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Integer || value instanceof Long) {
            out.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Enum<?> constant) {
            out.writeString(constant.name());
        } else if (value instanceof Duration duration) {
            out.writeNumber(duration.toNanos());
        } else if (value instanceof byte[] bytes) {
            out.writeNumber(bytes.length);
            attachments.add(bytes);
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null));
        } else if (value instanceof List<?> list) {
            writeList(list);
        } else if (value instanceof Map<?, ?> map) {
            writeMap(map);
        } else if (value instanceof Record) {
            writeRecord(value);
        } else {
            throw new IllegalArgumentException("no JSON form for " + value.getClass());
        }
    }

    private void writeList(List<?> list) throws IOException {
        out.writeStartArray();
        for (Object item : list) {
            write(item);
        }
        out.writeEndArray();
    }

    /** As keys and values in turn: a key may hold escaped bytes, which the parser refuses in the name of a field. */
    private void writeMap(Map<?, ?> map) throws IOException {
        out.writeStartArray();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            write(entry.getKey());
            write(entry.getValue());
        }
        out.writeEndArray();
    }

    private void writeRecord(Object record) throws IOException {
        RecordShape shape = RecordShape.of(record.getClass());
        out.writeStartObject();
        if (shape.isCase()) {
            out.writeStringField(RecordShape.KIND, record.getClass().getSimpleName());
        }
        for (RecordComponent component : shape.components()) {
            out.writeFieldName(component.getName());
            write(RecordShape.get(component, record));
        }
        out.writeEndObject();
    }
}
