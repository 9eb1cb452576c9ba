package jrun.launcher.simulation;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Adds up the objects that can be reached from one, short of the simulation's own, as a 64-bit JVM lays them out. */
final class Footprint {
    private static final int HEADER_BYTES = 12;
    private static final int ARRAY_HEADER_BYTES = 16;
    private static final int REFERENCE_BYTES = 4;
    private static final int ALIGNMENT = 8;
    private static final Map<Class<?>, Integer> PRIMITIVE_BYTES = Map.of(
            long.class,
            8,
            double.class,
            8,
            int.class,
            4,
            float.class,
            4,
            short.class,
            2,
            char.class,
            2,
            byte.class,
            1,
            boolean.class,
            1);

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> unread = new ArrayDeque<>();
    private final Map<Class<?>, List<Field>> fields = new HashMap<>();

    private Footprint() {}

    static long of(Object root) throws IllegalAccessException {
        Footprint walk = new Footprint();
        walk.reach(root);
        long bytes = 0;
        while (!walk.unread.isEmpty()) {
            bytes += (walk.read(walk.unread.remove()) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        }
        return bytes;
    }

    private void reach(Object object) {
        if (object != null
                && !(object instanceof Class)
                && !object.getClass().getPackageName().equals(Footprint.class.getPackageName())
                && seen.add(object)) {
            unread.add(object);
        }
    }

    private long read(Object object) throws IllegalAccessException {
        if (object instanceof Object[] array) {
            Arrays.stream(array).forEach(this::reach);
        }
        if (object.getClass().isArray()) {
            return ARRAY_HEADER_BYTES
                    + (long) Array.getLength(object) * bytesOf(object.getClass().getComponentType());
        }
        long bytes = HEADER_BYTES;
        for (Field field : fields.computeIfAbsent(object.getClass(), Footprint::fieldsOf)) {
            bytes += bytesOf(field.getType());
            if (!field.getType().isPrimitive() && field.trySetAccessible()) {
                reach(field.get(object));
            }
        }
        return bytes;
    }

    private static List<Field> fieldsOf(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
    }

    private static int bytesOf(Class<?> type) {
        return PRIMITIVE_BYTES.getOrDefault(type, REFERENCE_BYTES);
    }
}
