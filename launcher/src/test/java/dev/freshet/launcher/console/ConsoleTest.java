package dev.freshet.launcher.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleTest {
    private final FreshetException failure = new FreshetException(ErrorCode.SYNTAX_ERROR, "bad");

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void savedTextReadsAlikeWithOrWithoutAMark(Charset charset) {
        for (String mark : List.of("", "\uFEFF")) {
            assertThat(SavedText.decode((mark + "select\r\n'é😀'\r").getBytes(charset), "file"))
                    .isEqualTo("select\n'é😀'\n");
        }
    }

    @Test
    void joinedFilesLoseEveryMark() {
        assertThat(SavedText.decode("\uFEFFa;\r\n\uFEFFb;\uFEFF'\uFEFF'".getBytes(StandardCharsets.UTF_8), "input"))
                .isEqualTo("a;\nb;'\uFEFF'");
    }

    @Test
    void otherEncodingsAreRefusedRatherThanGarbled() {
        assertThatThrownBy(() -> SavedText.decode("select 'é'".getBytes(StandardCharsets.ISO_8859_1), "old.sql"))
                .hasMessage("old.sql is not text in UTF-8 or UTF-16");
    }

    @Test
    void tablesAlignWideCharactersAndSpellOutControls() {
        Table table = new Table(
                List.of(new Table.Heading("name", false), new Table.Heading("n", true)),
                List.of(List.of("東京", "1"), List.of("\033[2J", "22")));

        assertThat(table.lines()).containsExactly(" name    |  n", "---------+----", " 東京    |  1", " \\x1B[2J | 22");
    }

    @Test
    void theCaretCountsCharactersFromTheStartOfItsRequest() {
        assertThat(ErrorText.inScript(failure.at(13).withHint("Mend it."), "select 1;\nselect\t'😀', x\n;", 10))
                .containsExactly("ERROR: bad", "LINE 2: select '😀', x", " ".repeat(21) + "^", "HINT: Mend it.");
    }

    @Test
    void theCaretMayStandAtTheEndOfALongLine() {
        List<String> lines = ErrorText.inScript(failure.at(501), "x".repeat(500), 0);

        assertThat(lines.get(1)).isEqualTo("LINE 1: ..." + "x".repeat(60));
        assertThat(lines.get(2).indexOf('^')).isEqualTo(lines.get(1).length());
    }
}
