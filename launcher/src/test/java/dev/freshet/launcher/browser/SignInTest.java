package dev.freshet.launcher.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console of a server that wants tokens. */
@Tag("long")
class SignInTest {
    private static final String ADMIN = "the-token-of-an-admin";
    private static final String READER = "the-token-of-a-reader";

    @AutoClose
    private final Workspace workspace = new Workspace();

    @AutoClose
    private final TestDatabase upstream = TestPostgres.shared().newDatabase();

    @Test
    void asksForATokenAndShowsEachUserTheirOwnScope() {
        upstream.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, total int); INSERT INTO orders VALUES (1, 5);
                CREATE TABLE salaries (id int PRIMARY KEY); CREATE TABLE regions (id int PRIMARY KEY);
                """);
        Workspace.Service server = workspace
                .serve(
                        Workspace.freePort(),
                        Map.of(
                                "FRESHET_ADMIN_TOKEN", ADMIN,
                                "FRESHET_AUTH_TOKENS_SALES_TOKEN", READER,
                                "FRESHET_AUTH_TOKENS_SALES_READ", "sales.*,regions"))
                .awaitReady();
        try (Browser browser = new Browser(server.api())) {
            browser.open("sql");
            browser.type("dialog input", "not-a-token-of-this-server", Keys.ENTER);
            browser.expect(
                    "dialog .message",
                    messages -> messages.singleElement().asString().contains("refused"));
            browser.type("dialog input", "Bearer " + ADMIN, Keys.ENTER);
            browser.expect(".connection", states -> states.containsExactly("Live"));
            browser.type("textarea", """
                    CREATE SOURCE shop FROM POSTGRES '%s' FOR ALL TABLES; CREATE SCHEMA sales;
                    CREATE ALIAS sales.orders FOR orders;
                    CREATE MATERIALIZED VIEW sales.revenue AS SELECT sum(total) FROM sales.orders;
                    """.formatted(upstream.url()), Keys.chord(Keys.CONTROL, Keys.ENTER));
            browser.expect(".outcome", outcomes -> outcomes.hasSize(1));
            browser.click(".tabs a", "Aliases");
            browser.expect(
                    ".timeline .when", lines -> lines.singleElement().asString().endsWith("by admin"));

            // The token outlasts a reload, but neither it nor the editor's text outlasts signing out.
            browser.open("");
            browser.reload();
            browser.expectLinks(
                    "shop > orders",
                    "shop > salaries",
                    "shop > regions",
                    "orders > sales.orders",
                    "sales.orders > sales.revenue");
            browser.click("button", "Sign out");
            browser.expect("dialog h1", titles -> titles.containsExactly("Sign in to Freshet"));
            assertThat(browser.<Long>evaluate("sessionStorage.length")).isZero();

            browser.type("dialog input", READER, Keys.ENTER);
            browser.expectLinks("sales.orders > sales.revenue");
            browser.expect(".card .name", names -> names.containsExactlyInAnyOrder("regions", "orders", "revenue"));
            browser.click(".card", "revenue");
            browser.expect("td", cells -> cells.containsExactly("5"));
            upstream.execute("INSERT INTO orders VALUES (2, 7)");
            browser.expect("td", cells -> cells.containsExactly("12"));
            browser.click(".inspector .tabs a", "Errors");
            browser.expect(".tab-body strong", texts -> texts.containsExactly("Outside your scope"));
            browser.click(".tabs a", "SQL");
            browser.expect("summary", names -> names.containsExactly("regions", "sales.orders", "sales.revenue"));
            browser.type(
                    "textarea", "SELECT name, input FROM freshet.dependencies", Keys.chord(Keys.CONTROL, Keys.ENTER));
            browser.expectRows(List.of(List.of("revenue", "orders")));
            browser.type("textarea", ", salaries", Keys.chord(Keys.CONTROL, Keys.ENTER));
            browser.expect(".problem code", codes -> codes.containsExactly("forbidden"));
            browser.expect(".connection", states -> states.containsExactly("Live"));

            server.process().stop();
            browser.expect(
                    ".outage", banners -> banners.singleElement().asString().contains("does not answer"));
        }
    }
}
