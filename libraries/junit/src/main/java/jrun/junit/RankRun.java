package jrun.junit;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * One rank's run of a test, on its own copy of the classes.
 *
 * @param originals the instances that JUnit has made, outermost first
 * @param arguments what JUnit has resolved for the test; the methods before and after it pick from them by type
 */
record RankRun(
        ClassLoader loader,
        Class<?> testClass,
        Method test,
        List<Object> arguments,
        List<Object> originals,
        boolean init) {
    /**
     * A failure may be any exception. That of the test is told first, since the methods after it may wait for others.
     */
    void run(Consumer<Throwable> failed) throws ReflectiveOperationException {
        Class<?> mpi = loader.loadClass("mpi.MPI");
        if (init) {
            ReflectionSupport.invokeMethod(mpi.getMethod("Init", String[].class), null, (Object) new String[0]);
        }
        List<Object> instances = instancesOf(loader.loadClass(testClass.getName()));
        Object innermost = instances.get(instances.size() - 1);
        List<Object> outwards = new ArrayList<>(instances);
        Collections.reverse(outwards);
        for (int i = 0; i < instances.size(); i++) {
            shareTempDirs(originals.get(i), instances.get(i));
        }
        callAll(instances, BeforeAll.class, HierarchyTraversalMode.TOP_DOWN);
        try {
            callAll(instances, BeforeEach.class, HierarchyTraversalMode.TOP_DOWN);
            String parameters =
                    Arrays.stream(test.getParameterTypes()).map(Class::getName).collect(Collectors.joining(","));
            call(
                    ReflectionSupport.findMethod(innermost.getClass(), test.getName(), parameters)
                            .orElseThrow(),
                    innermost);
        } catch (Throwable failure) {
            failed.accept(failure);
            throw failure;
        } finally {
            callAll(outwards, AfterEach.class, HierarchyTraversalMode.BOTTOM_UP);
            callAll(outwards, AfterAll.class, HierarchyTraversalMode.BOTTOM_UP);
        }
        if (init) {
            ReflectionSupport.invokeMethod(mpi.getMethod("Finalize"), null);
        }
    }

    /** Outermost first; there are several for a {@code @Nested} class. */
    private static List<Object> instancesOf(Class<?> type) {
        if (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers())) {
            return new ArrayList<>(List.of(ReflectionSupport.newInstance(type)));
        }
        List<Object> instances = instancesOf(type.getEnclosingClass());
        instances.add(ReflectionSupport.newInstance(type, instances.get(instances.size() - 1)));
        return instances;
    }

    private static void shareTempDirs(Object original, Object own) throws IllegalAccessException {
        List<Field> from = AnnotationSupport.findAnnotatedFields(original.getClass(), TempDir.class);
        List<Field> to = AnnotationSupport.findAnnotatedFields(own.getClass(), TempDir.class);
        for (int i = 0; i < to.size(); i++) {
            from.get(i).setAccessible(true);
            to.get(i).setAccessible(true);
            to.get(i).set(own, from.get(i).get(original));
        }
    }

    private void callAll(List<Object> instances, Class<? extends Annotation> kind, HierarchyTraversalMode order) {
        for (Object instance : instances) {
            AnnotationSupport.findAnnotatedMethods(instance.getClass(), kind, order)
                    .forEach(method -> call(method, instance));
        }
    }

    private void call(Method method, Object instance) {
        List<Object> unused = new ArrayList<>(arguments);
        List<Object> values = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            Object value = unused.stream()
                    .filter(type::isInstance)
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("a rank has no " + type.getName() + " for "
                            + method.getName() + "; it can be given only what the test itself"
                            + " is, and only of JUnit's and the JDK's classes"));
            unused.remove(value);
            values.add(value);
        }
        ReflectionSupport.invokeMethod(method, instance, values.toArray());
    }
}
