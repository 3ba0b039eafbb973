package dev.freshet.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.SqlText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FragmentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    query      | /* a */ SELECT ';' ; -- b | SELECT ';'
    expression | (a + 1) -- b              | (a + 1)
    type       | varchar(8)[];             | character varying(8)[]
    """)
    void aFragmentLosesWhatIsAroundIt(String kind, String sql, String expected) {
        assertThat(read(kind, sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    query      | ''
    query      | SELECT 1; SELECT 2
    query      | EXPLAIN SELECT 1
    query      | CREATE MATERIALIZED VIEW v AS SELECT 1
    expression | ''
    expression | a; DROP SOURCE s
    expression | a, b
    expression | a ORDER BY b
    expression | a UNION SELECT b
    expression | a) OR (b
    expression | a /* open
    type       | int, NULL::text
    type       | int::text
    type       | int FROM t
    """)
    void aFragmentIsNothingMore(String kind, String sql) {
        assertThatThrownBy(() -> read(kind, sql)).isInstanceOf(FreshetException.class);
    }

    private static String read(String kind, String sql) {
        SqlText text = new SqlText(sql, 100);
        return switch (kind) {
            case "query" -> Fragments.query(text).sql();
            case "expression" -> Fragments.expression(text).sql();
            default -> Fragments.type(text).toString();
        };
    }
}
