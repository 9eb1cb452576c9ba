package jrun.desugar;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the lambdas and method references in a set of classes, and gives each a {@link LambdaClass}. */
final class Lambdas {
    private final Map<String, ClassNode> classes = new TreeMap<>();

    /** A nested class needs its outermost class to be added too. */
    void add(byte[] classFile) {
        ClassNode node = new ClassNode();
        new ClassReader(classFile).accept(node, 0);
        classes.put(node.name, node);
    }

    /** Returns the old classes and the new, by their internal names. */
    Map<String, byte[]> replaceAll() {
        List<ClassNode> all = new ArrayList<>(classes.values());
        for (ClassNode owner : classes.values()) {
            all.addAll(replaceIn(owner));
        }
        Map<String, byte[]> files = new TreeMap<>();
        for (ClassNode node : all) {
            // A call takes from the stack and leaves on it just what the lambda did, so the frames still hold.
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            node.accept(writer);
            files.put(node.name, writer.toByteArray());
        }
        return files;
    }

    private List<ClassNode> replaceIn(ClassNode owner) {
        List<ClassNode> made = new ArrayList<>();
        for (MethodNode method : owner.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site && isPlainLambda(site)) {
                    LambdaClass lambda = new LambdaClass(owner.name + "$$Lambda$" + made.size(), site);
                    method.instructions.set(site, lambda.creation());
                    made.add(lambda.define(nestHostOf(owner)));
                }
            }
        }
        return made;
    }

    /** Those that are serializable or need bridges name {@code altMetafactory}, and are left to the JVM. */
    private static boolean isPlainLambda(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && site.bsm.getName().equals("metafactory");
    }

    private ClassNode nestHostOf(ClassNode member) {
        return member.nestHostClass == null
                ? member
                : Objects.requireNonNull(classes.get(member.nestHostClass), member.nestHostClass);
    }
}
