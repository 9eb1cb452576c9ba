package jrun.testbed;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import jrun.testbed.harness.Checkout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of who may depend on whom, as docs/architecture.md has it. */
class DependencyTableTest {
    private static final String[] JDK = {"java..", "javax..", "jdk..", "com.sun.management..", "org.jspecify.."};
    private static final String BELOW_THE_DAEMON = "jrun.rml jrun.oob jrun.net jrun.api org.slf4j com.fasterxml";

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "net,      jrun.net,      ''",
        "api,      jrun.api,      ''",
        "mpi,      mpi,           jrun.api jrun.net",
        "examples, jrun.examples, jrun.api mpi",
        "oob-tcp,  jrun.oob,      jrun.net org.slf4j io.netty",
        "rml,      jrun.rml,      jrun.oob jrun.net org.slf4j",
        "daemon,   jrun.daemon,   ch.qos.logback com.sun.jna sun.misc " + BELOW_THE_DAEMON,
        "desugar,  jrun.desugar,  org.objectweb.asm",
        "launcher, jrun.launcher, jrun.daemon picocli " + BELOW_THE_DAEMON,
    })
    void aModuleUsesOnlyWhatLiesBelowIt(String module, String own, String uses) {
        JavaClasses classes = new ClassFileImporter().importPath(Checkout.ROOT.resolve(module + "/target/classes"));
        String[] allowed = Stream.of((own + " " + uses).split(" "))
                .map(name -> name + "..")
                .toArray(String[]::new);

        classes().should().resideInAPackage(own + "..").check(classes);
        noClasses()
                .should()
                .dependOnClassesThat(not(resideInAnyPackage(JDK).or(resideInAnyPackage(allowed))))
                .check(classes);
    }
}
