package jrun.desugar;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class that {@link java.lang.invoke.LambdaMetafactory} would make for one call site. */
final class LambdaClass {
    private static final Type OBJECT = Type.getType(Object.class);

    private final Type self;
    private final Method factory;
    private final Method constructor;
    private final Type[] captured;
    private final Method erased;
    private final Type instantiated;
    private final Handle target;

    LambdaClass(String name, InvokeDynamicInsnNode site) {
        this.self = Type.getObjectType(name);
        this.factory = new Method("lambda$new", site.desc);
        this.captured = factory.getArgumentTypes();
        this.constructor = new Method("<init>", Type.VOID_TYPE, captured);
        this.erased = new Method(site.name, ((Type) site.bsmArgs[0]).getDescriptor());
        this.target = (Handle) site.bsmArgs[1];
        this.instantiated = (Type) site.bsmArgs[2];
    }

    /** What stands in for the call site. */
    MethodInsnNode creation() {
        return new MethodInsnNode(INVOKESTATIC, self.getInternalName(), factory.getName(), factory.getDescriptor());
    }

    /** It joins the nest, since a lambda's body is a private method. */
    ClassNode define(ClassNode nestHost) {
        ClassNode node = new ClassNode();
        String[] implemented = {factory.getReturnType().getInternalName()};
        int access = ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
        node.visit(nestHost.version, access, self.getInternalName(), null, OBJECT.getInternalName(), implemented);
        node.visitNestHost(nestHost.name);
        nestHost.visitNestMember(node.name);
        for (int i = 0; i < captured.length; i++) {
            node.visitField(ACC_PRIVATE | ACC_FINAL, field(i), captured[i].getDescriptor(), null, null);
        }
        writeConstructor(new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, node));
        writeFactory(new GeneratorAdapter(ACC_STATIC, factory, null, null, node));
        writeForwarder(new GeneratorAdapter(ACC_PUBLIC, erased, null, null, node));
        return node;
    }

    private void writeConstructor(GeneratorAdapter code) {
        code.loadThis();
        code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
        for (int i = 0; i < captured.length; i++) {
            code.loadThis();
            code.loadArg(i);
            code.putField(self, field(i), captured[i]);
        }
        code.returnValue();
        code.endMethod();
    }

    private void writeFactory(GeneratorAdapter code) {
        code.newInstance(self);
        code.dup();
        code.loadArgs();
        code.invokeConstructor(self, constructor);
        code.returnValue();
        code.endMethod();
    }

    private void writeForwarder(GeneratorAdapter code) {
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
        for (int i = 0; i < captured.length; i++) {
            code.loadThis();
            code.getField(self, field(i), captured[i]);
        }
        Type[] actual = instantiated.getArgumentTypes();
        for (int i = 0; i < actual.length; i++) {
            code.loadArg(i);
            convert(code, erased.getArgumentTypes()[i], actual[i]);
            convert(code, actual[i], parameters.get(captured.length + i));
        }
        code.visitMethodInsn(opcode(), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        // A result that nobody wants stays on the stack, which the return discards.
        if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, result, erased.getReturnType());
        }
        code.returnValue();
        code.endMethod();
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

    private static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }

    private static String field(int index) {
        return "captured" + index;
    }
}
