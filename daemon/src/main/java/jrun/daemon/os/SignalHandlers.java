package jrun.daemon.os;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** The one user of {@code sun.misc.Signal}, by reflection, since naming it draws a warning that cannot be silenced. */
public final class SignalHandlers {
    private SignalHandlers() {}

    /** Runs {@code action} on a new thread for each delivery. A HUP that nohup has set aside stays ignored. */
    public static void handle(Signal signal, Runnable action) {
        Class<?> handlerType = type("SignalHandler");
        install(
                signal,
                Proxy.newProxyInstance(
                        SignalHandlers.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, args) -> {
                            if (method.getDeclaringClass() == Object.class) {
                                return method.invoke(action, args);
                            }
                            action.run();
                            return null;
                        }));
    }

    public static void ignore(Signal signal) {
        try {
            install(signal, type("SignalHandler").getField("SIG_IGN").get(null));
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static void install(Signal signal, Object handler) {
        Class<?> signalType = type("Signal");
        try {
            Object named = signalType.getConstructor(String.class).newInstance(signal.name());
            signalType.getMethod("handle", signalType, type("SignalHandler")).invoke(null, named, handler);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException("this JVM keeps " + signal + " for itself", e);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Class<?> type(String name) {
        try {
            return Class.forName("sun.misc." + name);
        } catch (ClassNotFoundException e) {
            throw unsupported(e);
        }
    }

    private static LinkageError unsupported(Exception cause) {
        return new LinkageError("this Java lacks the module jdk.unsupported", cause);
    }
}
