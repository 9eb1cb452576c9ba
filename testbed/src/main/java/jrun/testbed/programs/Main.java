package jrun.testbed.programs;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/** Runs the class of this package that the first argument names. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Throwable {
        Class<?> program = Class.forName(Main.class.getPackageName() + "." + args[0]);
        try {
            program.getMethod("main", String[].class).invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
