package jrun.protocol.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The reading half of {@link Json}. Both ends are the same release, so fields are expected in their order. */
record JsonReader(JsonParser in, ByteBuffer attachments) {
    private static final Map<Class<?>, List<Class<?>>> CASES = new ConcurrentHashMap<>();

    /** Reads the value that starts at the current token. */
    Object read(Type type) throws IOException {
        if (type instanceof ParameterizedType generic) {
            return readContainer(generic.getRawType(), generic.getActualTypeArguments());
        }
        Class<?> raw = (Class<?>) type;
        if (raw == String.class) {
            return readString();
        } else if (raw == int.class || raw == Integer.class) {
            return in.getIntValue();
        } else if (raw == long.class || raw == Long.class) {
            return in.getLongValue();
        } else if (raw == boolean.class || raw == Boolean.class) {
            return in.getBooleanValue();
        } else if (raw == Duration.class) {
            return Duration.ofNanos(in.getLongValue());
        } else if (raw == byte[].class) {
            return readAttachment(in.getIntValue());
        } else if (raw.isEnum()) {
            return readConstant(raw);
        }
        return readRecord(raw);
    }

    private String readString() throws IOException {
        expect(JsonToken.VALUE_STRING);
        return in.getText();
    }

    private byte[] readAttachment(int length) throws ProtocolException {
        if (length < 0 || length > attachments.remaining()) {
            throw new ProtocolException("fewer bytes than the " + length + " announced");
        }
        byte[] bytes = new byte[length];
        attachments.get(bytes);
        return bytes;
    }

    private Object readConstant(Class<?> type) throws IOException {
        String name = readString();
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw new ProtocolException("no " + type.getSimpleName() + " named " + name);
    }

    private Object readContainer(Type container, Type[] contents) throws IOException {
        if (container == Optional.class) {
            return in.hasToken(JsonToken.VALUE_NULL) ? Optional.empty() : Optional.of(read(contents[0]));
        }
        expect(JsonToken.START_ARRAY);
        if (container == List.class) {
            List<Object> list = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                list.add(read(contents[0]));
            }
            return List.copyOf(list);
        }
        Map<String, Object> map = new LinkedHashMap<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            String key = readString();
            in.nextToken();
            map.put(key, read(contents[1]));
        }
        return Collections.unmodifiableMap(map);
    }

    private Object readRecord(Class<?> declared) throws IOException {
        expect(JsonToken.START_OBJECT);
        boolean named = declared.isSealed() || RecordShape.of(declared).isCase();
        RecordShape shape = RecordShape.of(named ? readCase(declared) : declared);
        Object[] values = new Object[shape.components().size()];
        for (int i = 0; i < values.length; i++) {
            RecordComponent component = shape.components().get(i);
            enterField(component.getName());
            values[i] = read(component.getGenericType());
        }
        in.nextToken();
        expect(JsonToken.END_OBJECT);
        return shape.create(values);
    }

    private Class<?> readCase(Class<?> declared) throws IOException {
        enterField(RecordShape.KIND);
        String kind = readString();
        for (Class<?> each : CASES.computeIfAbsent(declared, JsonReader::casesOf)) {
            if (each.getSimpleName().equals(kind)) {
                return each;
            }
        }
        throw new ProtocolException("no " + declared.getSimpleName() + " named " + kind);
    }

    private void enterField(String name) throws IOException {
        if (!name.equals(in.nextFieldName())) {
            throw new ProtocolException("no field " + name);
        }
        in.nextToken();
    }

    private void expect(JsonToken token) throws ProtocolException {
        if (!in.hasToken(token)) {
            throw new ProtocolException(in.currentToken() + " in place of " + token);
        }
    }

    /** The records that a type may turn out to be. */
    private static List<Class<?>> casesOf(Class<?> type) {
        if (!type.isSealed()) {
            return List.of(type);
        }
        List<Class<?>> cases = new ArrayList<>();
        for (Class<?> permitted : type.getPermittedSubclasses()) {
            cases.addAll(casesOf(permitted));
        }
        return cases;
    }
}
