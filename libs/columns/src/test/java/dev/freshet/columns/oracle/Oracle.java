package dev.freshet.columns.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Asks a real PostgreSQL what it makes of inputs, assigned to a variable of some type. */
public final class Oracle {
    /**
     * The text and JSON are null for a refused input.
     *
     * @param rank the value's place in {@code ORDER BY}, shared by equal values; 0 for a type that has no order
     */
    public record Reading(String input, String text, String json, int rank) {
        public boolean accepted() {
            return text != null;
        }
    }

    private static final TestDatabase DATABASE = TestPostgres.shared().newDatabase();

    static {
        DATABASE.execute("CREATE TYPE urgency AS ENUM ('" + String.join("','", Subject.URGENCY.labels()) + "')");
    }

    private Oracle() {}

    public static synchronized List<Reading> read(Type type, List<String> inputs) {
        DATABASE.execute("""
                DROP FUNCTION IF EXISTS attempt;
                CREATE FUNCTION attempt(input text) RETURNS %1$s LANGUAGE plpgsql AS $$
                DECLARE result %1$s;
                BEGIN result := input; RETURN result;
                EXCEPTION WHEN OTHERS THEN RETURN NULL;
                END $$""".formatted(type));
        String hex = inputs.stream()
                .map(input -> '"' + HexFormat.of().formatHex(input.getBytes(UTF_8)) + '"')
                .collect(Collectors.joining(","));
        List<List<String>> rows =
                DATABASE.rows("""
                WITH parsed AS MATERIALIZED (
                  SELECT place, attempt(convert_from(decode(hex, 'hex'), 'UTF8')) AS v
                  FROM unnest('{%s}'::text[]) WITH ORDINALITY AS inputs (hex, place))
                SELECT v, to_json(v), %s FROM parsed ORDER BY place""".formatted(hex, type.kind() == Kind.JSON ? "0" : "dense_rank() OVER (ORDER BY v)"));
        List<Reading> readings = new ArrayList<>();
        for (List<String> row : rows) {
            readings.add(
                    new Reading(inputs.get(readings.size()), row.get(0), row.get(1), Integer.parseInt(row.get(2))));
        }
        return readings;
    }

    /** Those of a subject's inputs that PostgreSQL accepts. */
    public static List<Reading> accepted(Subject subject) {
        List<Reading> accepted = read(subject.type(), subject.inputs()).stream()
                .filter(Reading::accepted)
                .toList();
        assertThat(accepted).hasSizeGreaterThan(3);
        return accepted;
    }
}
