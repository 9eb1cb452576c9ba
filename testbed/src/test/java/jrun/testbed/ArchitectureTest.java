package jrun.testbed;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.InstanceofCheck;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jrun.testbed.harness.Checkout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The structure that docs/architecture.md describes. */
class ArchitectureTest {
    private static final String[] JDK = {"java..", "javax..", "jdk..", "com.sun.management..", "org.jspecify.."};
    private static final String SHARED = "jrun.start jrun.protocol jrun.os jrun.rml jrun.oob jrun.net org.slf4j";

    private static final JavaClasses PRODUCT = classesOf(
            "common/net",
            "common/os",
            "common/protocol",
            "common/start",
            "oob-tcp",
            "rml",
            "daemon",
            "launcher",
            "libraries/api",
            "libraries/mpi");

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "common/net,      jrun.net,      ''",
        "common/os,       jrun.os,       org.slf4j ch.qos.logback sun.misc",
        "oob-tcp,         jrun.oob,      jrun.net org.slf4j io.netty",
        "rml,             jrun.rml,      jrun.oob jrun.net org.slf4j",
        "common/protocol, jrun.protocol, jrun.os jrun.rml jrun.net com.fasterxml",
        "common/start,    jrun.start,    " + SHARED,
        "daemon,          jrun.daemon,   jrun.api com.sun.jna " + SHARED,
        "launcher,        jrun.launcher, jrun.daemon picocli com.fasterxml " + SHARED,
        "libraries/api,   jrun.api,      ''",
        "libraries/mpi,   mpi,           jrun.api jrun.net",
        "examples,        jrun.examples, jrun.api mpi",
        "build/desugar,   jrun.desugar,  org.objectweb.asm",
    })
    void aModuleUsesOnlyWhatLiesBelowIt(String module, String own, String uses) {
        JavaClasses classes = classesOf(module);
        String[] allowed = Stream.of((own + " " + uses).split(" "))
                .map(name -> name + "..")
                .toArray(String[]::new);

        classes().should().resideInAPackage(own + "..").check(classes);
        noClasses()
                .should()
                .dependOnClassesThat(not(resideInAnyPackage(JDK).or(resideInAnyPackage(allowed))))
                .check(classes);
    }

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        slices().matching("(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void eachStepOfAJobsLifeKnowsOnlyThoseBeforeIt() {
        List<String> steps = Stream.of(
                        "text",
                        "cli",
                        "rendezvous",
                        "plan",
                        "console",
                        "cluster",
                        "runtime",
                        "report",
                        "control",
                        "client")
                .map(step -> "jrun.launcher." + step + "..")
                .toList();
        for (int i = 1; i < steps.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(steps.get(i - 1))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(steps.subList(i, steps.size()).toArray(String[]::new))
                    .check(PRODUCT);
        }
    }

    @Test
    void noTwoInternalClassesHaveOneName() {
        assertThat(PRODUCT.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getName().endsWith("-info"))
                        .filter(type -> !(type.getPackageName().equals("mpi")
                                && type.getModifiers().contains(JavaModifier.PUBLIC)))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    /** Java 17 cannot switch over a sealed type, so this stands in for the compiler's check that no case is missing. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ClusterOrder",
                "ClusterReport",
                "JobOrder",
                "JobReport",
                "FenceOrder",
                "PeerMessage",
                "Envelope",
                "ToDaemon",
                "AboutOthers",
                "Request",
                "ToRank",
                "ControlRequest",
                "OnHosts",
                "Command"
            })
    void everyDispatchOverMessagesNamesThemAll(String name) {
        JavaClass family = PRODUCT.stream()
                .filter(type -> type.isInterface() && type.getSimpleName().equals(name))
                .findFirst()
                .orElseThrow();
        Map<String, List<JavaClass>> dispatches = new HashMap<>();
        for (JavaClass type : PRODUCT) {
            for (JavaCodeUnit method : type.getCodeUnits()) {
                List<JavaClass> cases = method.getInstanceofChecks().stream()
                        .map(InstanceofCheck::getRawType)
                        .filter(family.getSubclasses()::contains)
                        .distinct()
                        .toList();
                // One alone is a question about a message, and no dispatch.
                if (cases.size() > 1) {
                    dispatches.put(method.getFullName(), cases);
                }
            }
        }

        assertThat(dispatches)
                .isNotEmpty()
                .allSatisfy((method, cases) ->
                        assertThat(cases).as(method).containsExactlyInAnyOrderElementsOf(family.getSubclasses()));
    }

    private static JavaClasses classesOf(String... modules) {
        return new ClassFileImporter()
                .importPaths(Stream.of(modules)
                        .map(module -> Checkout.ROOT.resolve(module + "/target/classes"))
                        .toList());
    }
}
