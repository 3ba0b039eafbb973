package dev.freshet.launcher.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @Test
    void queriesGoAloneAndCatalogStatementsTogether() {
        Script script =
                Script.of("-- head\ndrop a; /* b */ drop b;; select 1; (select 2); show create all; drop c -- tail");

        assertThat(script.requests())
                .map(script::sql)
                .containsExactly("drop a; /* b */ drop b;", "select 1;", "(select 2);", "show create all;", "drop c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select 'a;''b';",
                "select \"a;\"\"b\";",
                "select E'a\\';''\\';';",
                "select date'\\';",
                "select $$;$$, $a$ $$; $a$;",
                "select $1, a$b$;",
                "select /* ; /* ; */ ; */ 1;",
                "select -- it's; fine\n 1;"
            })
    void onlyABareSemicolonEndsAStatement(String statement) {
        Script script = Script.of(statement + " select 2;");

        assertThat(script.requests()).map(script::sql).containsExactly(statement, "select 2;");
        assertThat(script.complete()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"select 1", "select ';", "select $$;", "/* select 1;", "select E'\\"})
    void anUnfinishedStatementIsKeptForTheServerToJudge(String text) {
        Script script = Script.of(text);

        assertThat(script.complete()).isFalse();
        assertThat(script.requests()).map(script::sql).containsExactly(text);
    }

    @Test
    void commentsAloneAskNothing() {
        assertThat(Script.of(" -- a\n/* b */ ;").requests()).isEmpty();
    }
}
