package jrun.daemon.message;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/** What reflection knows of a record class, looked up once. */
final class RecordShape {
    /** The field that tells the cases of a sealed interface apart. It comes first. */
    static final String KIND = "kind";

    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final List<RecordComponent> components;
    private final Constructor<?> constructor;
    private final boolean isCase;

    private RecordShape(Class<?> type) {
        components = List.of(type.getRecordComponents());
        List<Class<?>> parameters = new ArrayList<>();
        for (RecordComponent component : components) {
            component.getAccessor().setAccessible(true);
            parameters.add(component.getType());
        }
        try {
            constructor = type.getDeclaredConstructor(parameters.toArray(new Class<?>[0]));
        } catch (NoSuchMethodException e) {
            throw new LinkageError("a record without its constructor: " + type, e);
        }
        constructor.setAccessible(true);
        boolean sealedParent = false;
        for (Class<?> parent : type.getInterfaces()) {
            sealedParent |= parent.isSealed();
        }
        isCase = sealedParent;
    }

    static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    List<RecordComponent> components() {
        return components;
    }

    boolean isCase() {
        return isCase;
    }

    static Object get(RecordComponent component, Object record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + component, e);
        }
    }

    Object create(Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(String.valueOf(e.getCause()), e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot call " + constructor, e);
        }
    }
}
