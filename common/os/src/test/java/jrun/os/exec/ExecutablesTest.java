package jrun.os.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExecutablesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#!/opt/gone/python -u\\n'            | /opt/gone/python on its first line, which this host does not have
            '#! /etc/passwd\\n'                   | /etc/passwd on its first line, which is not executable
            '#!/bin/sh\\r\\necho\\r\\n'           | Windows line ends (CRLF)
            '#!/usr/bin/env python3\\r\\n'        | Windows line ends (CRLF)
            '\\357\\273\\277#!/usr/bin/python3\\n' | byte-order mark
            '\\377\\376#\\0!\\0'                  | UTF-16
            '\\317\\372\\355\\376\\7\\0'           | a macOS program
            '\\177ELF\\2\\1\\1'                  | cut short after 7 bytes
            """)
    void aFileThatCannotStartIsDescribed(String content, String words) throws IOException {
        assertThatThrownBy(() -> check(content.translateEscapes().getBytes(ISO_8859_1)))
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "echo no first line", "#!/bin/sh", "#!/bin/sh -e\necho\r\n", "\uFEFF#!/bin/sh\n"})
    void oneThatCanIsLeftAlone(String content) {
        assertThatCode(() -> check(content.getBytes(UTF_8))).doesNotThrowAnyException();
    }

    @Test
    void aProgramForAnotherSystemNamesItsLoader() throws IOException {
        String program = Files.readString(Path.of("/bin/true"), ISO_8859_1);
        assertThatCode(() -> check(program.getBytes(ISO_8859_1))).doesNotThrowAnyException();
        assertThatThrownBy(() -> check(program.replace("ld-linux", "ld-other").getBytes(ISO_8859_1)))
                .hasMessageContainingAll("needs the loader", "ld-other");
    }

    @Test
    void oneForAnotherMachineNamesThat() throws IOException {
        byte[] program = Files.readAllBytes(Path.of("/bin/true"));
        Elf own = Elf.parse(program).orElseThrow();
        program[18] = (byte) 243;
        Elf other = Elf.parse(program).orElseThrow();
        assertThat(other.machineName()).isEqualTo("RISC-V");
        assertThat(other.runsBeside(own)).isFalse();
    }

    @Test
    void aLinkThatLeadsNowhereIsCalledThat() throws IOException {
        Files.createSymbolicLink(directory.resolve("tool"), Path.of("/opt/gone"));
        assertThatThrownBy(() -> new ProgramSearch(directory.toString(), Map.of()).find("tool", List.of()))
                .hasMessage("program 'tool' is a link to /opt/gone, which leads nowhere");
    }

    private void check(byte[] content) throws IOException, CannotStartException {
        Executables.check(
                "tool", Files.write(directory.resolve("tool"), content).toString(), directory.toString());
    }
}
