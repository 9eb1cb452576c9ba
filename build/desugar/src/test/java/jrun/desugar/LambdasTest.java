package jrun.desugar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LambdasTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyShapeBehavesAsUnderTheJvmsOwnLinking(boolean sharing) throws Exception {
        Map<String, byte[]> classes = desugaredShapes(sharing);
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                byte[] bytes = classes.get(name.replace('.', '/'));
                return defineClass(name, bytes, 0, bytes.length);
            }
        };

        Object shapes =
                loader.loadClass(Shapes.class.getName()).getConstructor().newInstance();

        assertThat(((Supplier<?>) shapes).get()).isEqualTo(new Shapes().get());
    }

    @Test
    void noneIsLeftForTheJvm() throws IOException {
        assertThat(desugaredShapes(true).values())
                .hasSizeGreaterThan(Shapes.class.getNestMembers().length)
                .noneMatch(bytes -> new String(bytes, ISO_8859_1).contains("LambdaMetafactory"));
    }

    @Test
    void sharingMakesFewerClasses() throws IOException {
        assertThat(desugaredShapes(true)).hasSizeLessThan(desugaredShapes(false).size());
    }

    private static Map<String, byte[]> desugaredShapes(boolean sharing) throws IOException {
        Lambdas lambdas = new Lambdas(sharing);
        for (Class<?> member : Shapes.class.getNestMembers()) {
            try (InputStream in =
                    member.getResourceAsStream("/" + member.getName().replace('.', '/') + ".class")) {
                lambdas.add(in.readAllBytes());
            }
        }
        return lambdas.replaceAll();
    }
}
