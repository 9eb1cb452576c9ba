package jrun.protocol;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import jrun.protocol.json.RecordShape;

/** Makes a random value of any type that can travel, so that a new kind of message is tested without being listed. */
final class Samples {
    /** Among them a stray byte, a cut-off character and one outside the basic plane. */
    private static final List<String> PIECES =
            List.of("a", " ", "\"", "\\", "\n", "\0", "é", "\uD83D\uDE00", "\uDCFF", "\uDCE2\uDC82", "\uFFFD", "{");

    private final Random random;

    Samples(long seed) {
        this.random = new Random(seed);
    }

    /** The records that a sealed type may turn out to be. */
    static List<Class<?>> casesOf(Class<?> type) {
        return type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses())
                        .flatMap(permitted -> casesOf(permitted).stream())
                        .toList()
                : List.of(type);
    }

    Object any(Type type) {
        if (type instanceof ParameterizedType generic) {
            return anyContainer(generic.getRawType(), generic.getActualTypeArguments());
        }
        Class<?> raw = (Class<?>) type;
        if (raw == String.class) {
            return IntStream.range(0, random.nextInt(6))
                    .mapToObj(i -> oneOf(PIECES))
                    .collect(joining());
        } else if (raw == int.class || raw == Integer.class) {
            return random.nextInt();
        } else if (raw == long.class || raw == Long.class) {
            return random.nextLong();
        } else if (raw == boolean.class || raw == Boolean.class) {
            return random.nextBoolean();
        } else if (raw == Duration.class) {
            return Duration.ofNanos(random.nextLong());
        } else if (raw == byte[].class) {
            byte[] bytes = new byte[random.nextInt(20)];
            random.nextBytes(bytes);
            return bytes;
        } else if (raw.isEnum()) {
            return oneOf(List.of(raw.getEnumConstants()));
        }
        RecordShape shape = RecordShape.of(oneOf(casesOf(raw)));
        return shape.create(shape.components().stream()
                .map(component -> any(component.getGenericType()))
                .toArray());
    }

    private Object anyContainer(Type container, Type[] contents) {
        if (container == Optional.class) {
            return random.nextBoolean() ? Optional.empty() : Optional.of(any(contents[0]));
        }
        List<Object> items = IntStream.range(0, random.nextInt(4))
                .mapToObj(i -> any(contents[0]))
                .toList();
        if (container == List.class) {
            return items;
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        items.forEach(key -> map.put(key, any(contents[1])));
        return map;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
