package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Type;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Asks a real PostgreSQL about many expressions at once. It answers as {@link Answers} does. */
final class Oracle {
    private static final TestDatabase DATABASE = TestPostgres.shared().newDatabase();

    static {
        DATABASE.execute("""
                CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
                CREATE FUNCTION attempt(expression text) RETURNS text LANGUAGE plpgsql AS $$
                DECLARE answer text;
                BEGIN
                    EXECUTE 'SELECT CASE WHEN v IS NULL THEN ''<null>'' ELSE concat(v) END FROM (SELECT '
                        || expression || ' AS v) AS one' INTO answer;
                    RETURN answer;
                EXCEPTION WHEN OTHERS THEN
                    RETURN CASE SQLSTATE WHEN '22012' THEN '<error> division' ELSE '<error>' END;
                END $$;
                """);
    }

    private Oracle() {}

    /** Asserts that PostgreSQL gives each SQL expression the answer that it is mapped to. */
    static void assertAgrees(Map<String, String> answers) {
        assertAgrees(answers, String::equals);
    }

    static void assertAgrees(Map<String, String> answers, BiPredicate<String, String> agreement) {
        List<String> expressions = List.copyOf(answers.keySet());
        String list = expressions.stream().map(Oracle::quote).collect(Collectors.joining(","));
        List<List<String>> rows = DATABASE.rows("SELECT attempt(e) FROM unnest(ARRAY[" + list + "]) AS e");
        List<String> differences = new ArrayList<>();
        for (int index = 0; index < expressions.size(); index++) {
            String ours = answers.get(expressions.get(index));
            String theirs = rows.get(index).get(0);
            if (!agreement.test(ours, theirs)) {
                differences.add(expressions.get(index) + " is " + theirs + " but we give " + ours + "\n");
            }
        }
        assertThat(differences.stream().limit(30).toList())
                .as("%d of %d differ", differences.size(), expressions.size())
                .isEmpty();
    }

    static List<List<String>> rows(String query) {
        return DATABASE.rows(query);
    }

    /** The type of an expression with its modifiers. */
    static String declaredType(String expression) {
        return DATABASE.columns("SELECT " + expression).get(0).type();
    }

    static String quote(String text) {
        return text == null ? "NULL" : "'" + text.replace("'", "''") + "'";
    }

    static String literal(Type type, String text) {
        return "(" + quote(text) + "::" + type + ")";
    }
}
