package jrun.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ErrorTextTest {
    @Test
    void aBugsWholeStackIsInTheFileThatItsMessageNames() throws IOException {
        String message = ErrorText.describe(new IllegalStateException("outer", new ArithmeticException("inner")));

        assertThat(message).startsWith("internal error").doesNotContain("\n");
        Path file = Path.of(message.replaceAll(".* is in (.*) on .*", "$1"));
        assertThat(Files.readString(file))
                .contains("at jrun.os.ErrorTextTest", "Caused by: java.lang.ArithmeticException: inner");
        Files.delete(file);
    }

    @Test
    void aResourceThatRanOutIsNoBugHoweverItIsWrapped() {
        assertThat(ErrorText.describe(
                        new ExceptionInInitializerError(new OutOfMemoryError("unable to create native thread"))))
                .startsWith("out of processes or threads");
    }
}
