package jrun.desugar;

import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** One call site of {@link java.lang.invoke.LambdaMetafactory}: what it captures, and what its one method does. */
final class Lambda {
    private final Type factory;
    private final Method erased;
    private final Type instantiated;
    private final Handle target;

    Lambda(InvokeDynamicInsnNode site) {
        this.factory = Type.getMethodType(site.desc);
        this.erased = new Method(site.name, ((Type) site.bsmArgs[0]).getDescriptor());
        this.target = (Handle) site.bsmArgs[1];
        this.instantiated = (Type) site.bsmArgs[2];
    }

    Type implemented() {
        return factory.getReturnType();
    }

    /** The interface's method. */
    Method erased() {
        return erased;
    }

    Type[] captured() {
        return factory.getArgumentTypes();
    }

    /** @param loadCaptured pushes the captured value with this index, and returns the type that it has there */
    void writeBody(GeneratorAdapter code, IntFunction<Type> loadCaptured) {
        Type owner = Type.getObjectType(target.getOwner());
        Type result = Type.getReturnType(target.getDesc());
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        if (target.getTag() == H_NEWINVOKESPECIAL) {
            code.newInstance(owner);
            code.dup();
            result = owner;
        } else if (target.getTag() != H_INVOKESTATIC) {
            parameters.add(0, owner);
        }
        int captures = captured().length;
        for (int i = 0; i < captures; i++) {
            convert(code, loadCaptured.apply(i), parameters.get(i));
        }
        Type[] actual = instantiated.getArgumentTypes();
        for (int i = 0; i < actual.length; i++) {
            code.loadArg(i);
            convert(code, erased.getArgumentTypes()[i], actual[i]);
            convert(code, actual[i], parameters.get(captures + i));
        }
        code.visitMethodInsn(opcode(), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        // A result that nobody wants stays on the stack, which the return discards.
        if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, result, erased.getReturnType());
        }
        code.returnValue();
    }

    private int opcode() {
        return switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_NEWINVOKESPECIAL -> INVOKESPECIAL;
            default -> target.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
        };
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (isPrimitive(to) && from.equals(Type.getType(Character.class))) {
            // The one box that widens without being a Number.
            code.unbox(Type.CHAR_TYPE);
            code.cast(Type.CHAR_TYPE, to);
        } else if (isPrimitive(to)) {
            code.unbox(to);
        } else if (!from.equals(to)) {
            code.checkCast(to);
        }
    }

    static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }
}
