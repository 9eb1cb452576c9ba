package jrun.start;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.Security;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreloadTest {
    private final List<String> original = providers();

    @AfterEach
    void restoreProviders() {
        setProviders(original);
    }

    @ParameterizedTest
    @CsvSource({
        "SUN SunRsaSign SunEC SunJSSE SunJCE, SUN SunRsaSign SunJCE SunEC SunJSSE",
        "BCFIPS SunRsaSign SunEC SunJSSE SunJCE, BCFIPS SunRsaSign SunJCE SunEC SunJSSE",
        "SUN SunRsaSign BCFIPS SunJSSE SunJCE, SUN SunRsaSign BCFIPS SunJSSE SunJCE",
        "BCFIPS SUN SunRsaSign SunEC SunJSSE, BCFIPS SUN SunRsaSign SunEC SunJSSE"
    })
    void sunJceNeverOvertakesAProviderOfTheSite(String before, String after) {
        setProviders(List.of(before.split(" ")));

        Preload.findHmacSooner();

        assertThat(providers()).containsExactly(after.split(" "));
    }

    private static List<String> providers() {
        return IntStream.rangeClosed(1, 5)
                .mapToObj(place -> Security.getProperty("security.provider." + place))
                .toList();
    }

    private static void setProviders(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            Security.setProperty("security.provider." + (i + 1), names.get(i));
        }
    }
}
