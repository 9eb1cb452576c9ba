package jrun.protocol.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What reflection knows of a record class, looked up once.
 *
 * @param isCase whether it implements a sealed interface
 */
public record RecordShape(List<RecordComponent> components, Constructor<?> constructor, boolean isCase) {
    /** The field that tells the cases of a sealed interface apart. It comes first. */
    static final String KIND = "kind";

    private static final Map<Class<?>, RecordShape> SHAPES = new ConcurrentHashMap<>();

    private static RecordShape lookUp(Class<?> type) {
        List<RecordComponent> components = List.of(type.getRecordComponents());
        List<Class<?>> parameters = new ArrayList<>();
        for (RecordComponent component : components) {
            component.getAccessor().setAccessible(true);
            parameters.add(component.getType());
        }
        boolean sealedParent = false;
        for (Class<?> parent : type.getInterfaces()) {
            sealedParent |= parent.isSealed();
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(parameters.toArray(new Class<?>[0]));
            constructor.setAccessible(true);
            return new RecordShape(components, constructor, sealedParent);
        } catch (NoSuchMethodException e) {
            throw new LinkageError("a record without its constructor: " + type, e);
        }
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.computeIfAbsent(type, RecordShape::lookUp);
    }

    static Object get(RecordComponent component, Object record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + component, e);
        }
    }

    public Object create(Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(String.valueOf(e.getCause()), e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot call " + constructor, e);
        }
    }
}
