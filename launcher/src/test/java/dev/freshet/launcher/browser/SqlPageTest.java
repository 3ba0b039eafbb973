package dev.freshet.launcher.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.sql.parse.SqlParser;
import dev.freshet.sql.render.Quoting;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class SqlPageTest {
    private static final String RUN = Keys.chord(Keys.CONTROL, Keys.ENTER);

    private final Api api = SharedServer.api();

    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void keepsEveryDigitAndTellsNullFromText() {
        String query = "SELECT 9007199254740993::bigint, 1e100 + 0.10, 0.1::float8 + 0.2, NULL, 'NULL', '', ' a  b '";
        edit(query);
        browser.type("textarea", RUN);
        try (TestDatabase oracle = TestPostgres.shared().newDatabase()) {
            browser.expectRows(oracle.rows(query));
        }
    }

    @Test
    void marksAnErrorWhereItIs() {
        // The server counts code points from the start of what it was sent, and the browser counts UTF-16 units.
        edit("SELECT 1;\n-- 🌊🌊\nSELECT '🌊', nmae FROM freshet.relations");
        browser.evaluate("document.querySelector('textarea').setSelectionRange(10, 100)");
        browser.click("button", "Run");
        browser.expect(".editor mark", marks -> marks.containsExactly("nmae"));
        browser.expect(".problem .place", places -> places.containsExactly("line 3, column 13"));
        browser.expect(
                ".problem .hint", hints -> hints.singleElement().asString().contains("name"));

        browser.type("textarea", " ");
        browser.expect(".editor mark", marks -> marks.isEmpty());
    }

    @Test
    @Tag("long")
    void completesNamesTriesAStatementAndReadsThePast() {
        TestDatabase upstream = SharedServer.follow(
                "edited",
                "CREATE TABLE stock (\"Quantity\" int PRIMARY KEY); INSERT INTO stock SELECT generate_series(1, 250)");
        long before = api.caughtUp("edited.stock");
        browser.open("sql");
        browser.expect("summary", names -> names.contains("edited.stock"));
        browser.type("textarea", "TABLE edited.st", Keys.TAB, " ORDER BY qu", Keys.TAB, RUN);
        browser.expectRows(upstream.rows("TABLE edited.stock ORDER BY 1 LIMIT 200"));
        browser.click("button", "Show more (50 left)");
        browser.expectRows(upstream.rows("TABLE edited.stock ORDER BY 1"));

        browser.reload();
        upstream.execute("DELETE FROM edited.stock WHERE \"Quantity\" > 1");
        api.caughtUp("edited.stock");
        browser.click("button", "Run");
        browser.expect(".outcome strong", counts -> counts.containsExactly("1 row"));
        browser.type("input[name=asOf]", Long.toString(before), Keys.ENTER);
        browser.expect(".outcome strong", counts -> counts.containsExactly("250 rows"));

        browser.reload();
        edit("DROP SUBSOURCE edited.stock");
        browser.click("button", "Dry run");
        browser.expect(".output .notice", notices -> notices.contains("This was a dry run. Nothing has changed."));
        api.assertSame(upstream, "TABLE edited.stock");
    }

    @Test
    void quotesEveryNameThatTheGrammarReserves() {
        List<String> reserved = IntStream.rangeClosed(1, SqlParser.VOCABULARY.getMaxTokenType())
                .mapToObj(SqlParser.VOCABULARY::getSymbolicName)
                .filter(Objects::nonNull)
                .map(token -> token.toLowerCase(Locale.ROOT))
                .filter(word -> !Quoting.identifier(word).equals(word))
                .toList();
        browser.open("sql");
        assertThat(browser.<List<String>>evaluate(
                        "import('/console/sql/names.js').then(names => arguments[0].map(names.identifier))", reserved))
                .contains("\"select\"")
                .isEqualTo(reserved.stream().map(Quoting::identifier).toList());
    }

    private void edit(String sql) {
        browser.open("sql?sql=" + URLEncoder.encode(sql, StandardCharsets.UTF_8));
        browser.eventually(() -> assertThat(browser.<String>evaluate("document.querySelector('textarea')?.value"))
                .isEqualTo(sql));
    }
}
