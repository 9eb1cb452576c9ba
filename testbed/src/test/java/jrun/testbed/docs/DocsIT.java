package jrun.testbed.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jrun.testbed.harness.Checkout;
import jrun.testbed.harness.SystemTest;
import jrun.testbed.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The README and the pages of docs/ say what the product does. */
@SystemTest
class DocsIT {
    private static final Path README = Checkout.ROOT.resolve("README.md");

    /** Their blocks are pictures and layouts of bytes. */
    private static final Set<String> WITHOUT_EXAMPLES = Set.of("architecture.md", "protocol.md");

    @ParameterizedTest(name = "{0}")
    @MethodSource("pagesWithExamples")
    void theExamplesDoWhatThePageShows(Page page, Testbed testbed) {
        new Reader(testbed).follow(page);
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        assertThat(pages())
                .allSatisfy(
                        page -> assertThat(page.brokenLinks()).as("%s", page).isEmpty());
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(README);

        assertThat(pages().stream().filter(page -> !page.file().equals(README)))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(readme).contains("(docs/" + page + ")"));
    }

    /** A slash stands for the end of a line. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            other output      | ```console/$ echo a/b/```                         | [it printed]
            more output       | ```console/$ seq 2/1/```                          | [it printed]
            another order     | ```console/$ seq 2/2/1/```                        | [it printed]
            beyond a mask     | <!-- varies: \\d -->/```console/$ echo a1/b2/```  | [it printed]
            beyond an elision | ```console/$ seq 3/.../2/```                      | [it printed]
            a hidden failure  | ```console/$ false/```                            | status of false
            another status    | ```console/$ false/$ echo $?/2/```                | [it printed]
            a failed command  | ```sh/false/true/```                              | status of false
            a warning         | ```sh/echo jrun: beware/```                       | beware
            an unmarked block | ```/anything/```                                  | must be sh or console
            an unused file    | <!-- file: a -->/```text/a/```                    | no command follows
            no reason         | <!-- not run -->/```sh/false/```                  | not run
            """)
    void aWrongPageFails(String fault, String text, String complaint, Testbed testbed) {
        Page page = new Page(Path.of("wrong.md"), text.replace('/', '\n'));

        assertThatThrownBy(() -> new Reader(testbed).follow(page))
                .as(fault)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void aBrokenLinkIsFound() {
        String text = "# It's `--here`\n[a](#its---here) [b](#there) [c](LICENSE) [d](gone.md) [e](README.md#gone)";

        assertThat(new Page(README, text).brokenLinks()).containsExactly("#there", "gone.md", "README.md#gone");
    }

    static Stream<Page> pagesWithExamples() throws IOException {
        return pages().stream()
                .filter(page -> !WITHOUT_EXAMPLES.contains(page.toString())
                        && !page.examples().isEmpty());
    }

    private static List<Page> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Checkout.ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(README),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .map(Page::read)
                    .toList();
        }
    }
}
