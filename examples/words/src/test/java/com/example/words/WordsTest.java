package com.example.words;

import static dev.freshet.plugin.PluginTester.KEYSPACE_ID;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.freshet.plugin.Call;
import dev.freshet.plugin.Column;
import dev.freshet.plugin.PluginTester;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WordsTest {
    private static final Column ID = new Column("id", "integer", Integer.class);
    private static final Column BODY = new Column("body", "text", String.class);
    private static final Column WORD = new Column("word", "text", String.class);

    @Test
    void givesEachWordInLowerCase() throws Exception {
        assertEquals(
                List.of(
                        Map.of("id", 7, "word", "ab", KEYSPACE_ID, 0x6162L << 48),
                        Map.of("id", 7, "word", "c", KEYSPACE_ID, 0x63L << 56)),
                wordsOf("body").apply(Map.of("id", 7, "body", "Ab, c!")));
    }

    @Test
    void givesNothingForNull() throws Exception {
        assertEquals(List.of(), wordsOf("body").apply(Map.of("id", 7)));
    }

    @Test
    void refusesAColumnThatIsNotText() {
        assertThrows(IllegalArgumentException.class, () -> wordsOf("id"));
    }

    private static PluginTester wordsOf(String column) {
        return new PluginTester(new Words(), new Call(Map.of("column", column), List.of(ID, BODY), List.of(ID, WORD)));
    }
}
