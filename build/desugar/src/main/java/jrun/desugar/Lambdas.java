package jrun.desugar;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the lambdas and method references in a set of classes, and puts each in a {@link LambdaClass}. */
final class Lambdas {
    private final Map<String, ClassNode> classes = new TreeMap<>();
    private final List<LambdaClass> made = new ArrayList<>();
    private final Map<Kind, LambdaClass> newest = new HashMap<>();
    private final boolean sharing;

    /** Lambdas of one kind can share a class, and no cast or call tells the difference. */
    private record Kind(String nestHost, Type implemented, Method erased) {}

    /** @param sharing fewer classes load faster, but an optimizing compiler does better with one for each lambda */
    Lambdas(boolean sharing) {
        this.sharing = sharing;
    }

    /** A nested class needs its outermost class to be added too. */
    void add(byte[] classFile) {
        ClassNode node = ClassFiles.read(classFile);
        classes.put(node.name, node);
    }

    /** Returns the old classes and the new, by their internal names. */
    Map<String, byte[]> replaceAll() {
        classes.values().forEach(this::replaceIn);
        Map<String, byte[]> files = new TreeMap<>();
        for (LambdaClass each : made) {
            ClassNode node = each.define();
            files.put(node.name, ClassFiles.write(node, ClassWriter.COMPUTE_FRAMES));
        }
        // A call takes from the stack and leaves on it just what the lambda did, so the frames still hold.
        classes.forEach((name, node) -> files.put(name, ClassFiles.write(node, ClassWriter.COMPUTE_MAXS)));
        return files;
    }

    private void replaceIn(ClassNode owner) {
        for (MethodNode method : owner.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site && isPlainLambda(site)) {
                    Lambda lambda = new Lambda(site);
                    method.instructions.set(
                            site, classFor(lambda, nestHostOf(owner)).add(lambda));
                }
            }
        }
    }

    private LambdaClass classFor(Lambda lambda, ClassNode nestHost) {
        Kind kind = new Kind(nestHost.name, lambda.implemented(), lambda.erased());
        LambdaClass chosen = newest.get(kind);
        if (chosen == null || !sharing) {
            chosen = new LambdaClass(nestHost.name + "$$Lambda$" + made.size(), nestHost);
            made.add(chosen);
            newest.put(kind, chosen);
        }
        return chosen;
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
