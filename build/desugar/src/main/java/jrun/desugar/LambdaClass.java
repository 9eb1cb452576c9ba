package jrun.desugar;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A class for one or more {@link Lambda}s of the same nest and interface. An instance holds the number of its lambda,
 * and what that has captured.
 */
final class LambdaClass {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final String NUMBER = "number";

    private final Type self;
    private final ClassNode nestHost;
    private final List<Lambda> lambdas = new ArrayList<>();

    LambdaClass(String name, ClassNode nestHost) {
        this.self = Type.getObjectType(name);
        this.nestHost = nestHost;
    }

    /** Returns what stands in for the call site. */
    MethodInsnNode add(Lambda lambda) {
        lambdas.add(lambda);
        Method factory = factory(lambdas.size() - 1);
        return new MethodInsnNode(INVOKESTATIC, self.getInternalName(), factory.getName(), factory.getDescriptor());
    }

    /** It joins the nest, since a lambda's body is a private method. */
    ClassNode define() {
        ClassNode node = new ClassNode();
        String[] implemented = {lambdas.get(0).implemented().getInternalName()};
        int access = ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC;
        node.visit(nestHost.version, access, self.getInternalName(), null, OBJECT.getInternalName(), implemented);
        node.visitNestHost(nestHost.name);
        nestHost.visitNestMember(node.name);
        Map<String, Type> fields = new LinkedHashMap<>();
        lambdas.stream()
                .map(LambdaClass::constructor)
                .distinct()
                .forEach(constructor ->
                        writeConstructor(new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, node), fields));
        fields.forEach(
                (name, type) -> node.visitField(ACC_PRIVATE | ACC_FINAL, name, type.getDescriptor(), null, null));
        for (int number = 0; number < lambdas.size(); number++) {
            writeFactory(new GeneratorAdapter(ACC_STATIC, factory(number), null, null, node), number);
        }
        writeSwitch(new GeneratorAdapter(ACC_PUBLIC, lambdas.get(0).erased(), null, null, node));
        return node;
    }

    private Method factory(int number) {
        return new Method(
                "lambda$new$" + number,
                lambdas.get(number).implemented(),
                lambdas.get(number).captured());
    }

    /** It takes the captured values, and then the number. */
    private static Method constructor(Lambda lambda) {
        Type[] parameters = Arrays.copyOf(lambda.captured(), lambda.captured().length + 1);
        parameters[parameters.length - 1] = Type.INT_TYPE;
        return new Method(
                "<init>",
                Type.VOID_TYPE,
                Arrays.stream(parameters).map(LambdaClass::stored).toArray(Type[]::new));
    }

    private void writeConstructor(GeneratorAdapter code, Map<String, Type> fields) {
        code.loadThis();
        code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
        Type[] parameters = code.getArgumentTypes();
        for (int i = 0; i < parameters.length; i++) {
            String name = i == parameters.length - 1 ? NUMBER : field(i, parameters[i]);
            fields.put(name, parameters[i]);
            code.loadThis();
            code.loadArg(i);
            code.putField(self, name, parameters[i]);
        }
        code.returnValue();
        code.endMethod();
    }

    private void writeFactory(GeneratorAdapter code, int number) {
        code.newInstance(self);
        code.dup();
        code.loadArgs();
        code.push(number);
        code.invokeConstructor(self, constructor(lambdas.get(number)));
        code.returnValue();
        code.endMethod();
    }

    private void writeSwitch(GeneratorAdapter code) {
        Label[] cases = lambdas.stream().map(lambda -> new Label()).toArray(Label[]::new);
        code.loadThis();
        code.getField(self, NUMBER, Type.INT_TYPE);
        code.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
        for (int number = 0; number < cases.length; number++) {
            Lambda lambda = lambdas.get(number);
            code.mark(cases[number]);
            lambda.writeBody(code, index -> loadCaptured(code, index, stored(lambda.captured()[index])));
        }
        code.endMethod();
    }

    private Type loadCaptured(GeneratorAdapter code, int index, Type type) {
        code.loadThis();
        code.getField(self, field(index, type), type);
        return type;
    }

    /** Lambdas share the fields, which keeps an instance small. */
    private static Type stored(Type captured) {
        return Lambda.isPrimitive(captured) ? captured : OBJECT;
    }

    private static String field(int index, Type stored) {
        return "captured" + index + stored.getDescriptor().charAt(0);
    }
}
