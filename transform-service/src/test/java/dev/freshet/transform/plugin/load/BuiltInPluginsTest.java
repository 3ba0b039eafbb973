package dev.freshet.transform.plugin.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in plugins, against the functions of PostgreSQL that they follow. */
class BuiltInPluginsTest {
    private static final TestDatabase POSTGRES = TestPostgres.shared().newDatabase();
    private static final List<Field> INPUT = List.of(new Field("id", Type.INTEGER), new Field("data", Type.TEXT));
    private static final Field ID = new Field("id", Type.BIGINT);
    private static final Field N = new Field("n", Type.INTEGER);

    @AfterAll
    static void dropDatabase() {
        POSTGRES.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $             | [{"id": 9, "t": "a\\"é", "q": 2, "j": "s", "a": ["x,\\\\", null, 1]}, {}, {"t": null, "j": null}]
            $             | [{"t": {"b":1,"a":[1e2]}, "q": "2.505", "j": {"k":true}, "a": [["a"],["b"]]}, {"t": true, "a": "{z}"}]
            $.a."b c"[1]  | {"a": {"b c": [0, [{"t": 1.50, "a": []}, {"t": 1.50, "a": []}]]}}
            $.a           | {"a": []}
            $.a.b         | {"a": 1}
            $.a[3]        | {"a": [1]}
            $.a           |
            """)
    void jsonExplodeReadsFieldsAsPostgresDoes(String path, String document) {
        Trial trial = run(
                "json_explode",
                Map.of("path", path),
                document,
                ID,
                new Field("t", Type.TEXT),
                new Field("q", Type.numeric(5, 2)),
                new Field("j", Type.JSONB),
                new Field("a", Type.arrayOf(Type.TEXT)),
                N);

        assertThat(trial).isEqualTo(answer("""
                SELECT 1, r.*, n FROM jsonb_array_elements(jsonb_path_query_first(%s::jsonb, '%s')) WITH ORDINALITY e(e, n),
                  jsonb_to_record(e) r(t text, q numeric(5,2), j jsonb, a text[]) ORDER BY n""".formatted(literal(document), path)));
    }

    @Test
    void valueIsAnElementThatIsNoObject() {
        String document = "[1, \"a\", null, true, [2], {\"value\": 3, \"t\": 4}]";

        assertThat(run(
                        "json_explode",
                        Map.of("path", "$"),
                        document,
                        new Field("value", Type.TEXT),
                        new Field("t", Type.TEXT),
                        N))
                .isEqualTo(answer("SELECT coalesce(e->'value', e) #>> '{}', e->>'t', n FROM jsonb_array_elements("
                        + literal(document) + ") WITH ORDINALITY e(e, n)"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a": [{"id": 1, "q": 1}, {"q": "many"}]} | gave "many" for column "q" of type integer
            {"a": {"q": 1}}                           | $.a is not an array, but {"q": 1}
            {"a": [                                   | json
            """)
    void aBadDocumentIsItsRowsError(String document, String message) {
        assertThat(run("json_explode", Map.of("path", "$.a"), document, new Field("q", Type.INTEGER), N)
                        .error()
                        .message())
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,b, c  | ,
            ,a,,    | ,
            ,       | ,
            ''      | ,
                    | ,
            a.b     | .
            xaaay😀z | aa
            x😀y    | 😀
            """)
    void splitCutsAsPostgresDoes(String text, String delimiter) {
        assertThat(run("split", Map.of("delimiter", delimiter), text, ID, new Field("piece", Type.TEXT), N))
                .isEqualTo(answer("SELECT 1, * FROM string_to_table(" + literal(text) + ", " + literal(delimiter)
                        + ") WITH ORDINALITY"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "items", "$.", "$.a[*]", "$[-1]", "$.\"a", "$..a"})
    void aMalformedPathIsRefused(String path) {
        assertThatThrownBy(() -> run("json_explode", Map.of("path", path), null, N))
                .hasMessageContaining("parameter \"path\" must be");
    }

    private static Trial run(String name, Map<String, String> more, String data, Field... returns) {
        Map<String, String> parameters = new HashMap<>(Map.of("column", "data", "ordinal", "n"));
        parameters.putAll(more);
        PreparedPlugin plugin = Plugins.of()
                .find(name)
                .orElseThrow()
                .prepare(new PluginCall(name, parameters, INPUT), List.of(returns));
        return Trial.of(plugin, Trial.row(INPUT, "1", data), List.of(returns));
    }

    private static Trial answer(String query) {
        return new Trial(POSTGRES.rows(query), null);
    }

    private static String literal(String text) {
        return text == null ? "NULL" : "$q$" + text + "$q$";
    }
}
