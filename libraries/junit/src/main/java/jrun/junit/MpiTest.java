package jrun.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test that runs on several ranks, in place of {@code @Test}. It fails if any rank does.
 *
 * <p>The ranks are threads of the test's JVM, so a debugger stops in them, and they need no jrun. Each loads the
 * program's classes afresh, and so has its own static fields, as a process would. Each makes its own instance of the
 * test class, and runs the {@code @BeforeAll}, {@code @BeforeEach}, {@code @AfterEach} and {@code @AfterAll} methods
 * round the test. Their collectives are checked as under {@code --mpi-check}. JUnit itself also makes an instance and
 * runs {@code @BeforeAll} and {@code @AfterAll}, outside any rank, so only the other methods can call MPI.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(RanksExtension.class)
public @interface MpiTest {
    /** {@return how many ranks run the test} */
    int ranks() default 2;

    /** {@return whether {@code MPI.Init} and {@code MPI.Finalize} are called for the test, as against by it} */
    boolean init() default true;

    /** {@return after how many seconds the test fails, with what each rank was waiting for} */
    int timeout() default 60;
}
