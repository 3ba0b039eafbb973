package dev.freshet.launcher.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The graph, and what is shown of a node. Each test has a source and a schema of one name. */
class PipelinePageTest {
    private static final String ITEMS = """
            CREATE TABLE items (id bigint PRIMARY KEY, code text, price numeric);
            INSERT INTO items VALUES (1, '10', 1.50), (2, '20', NULL),
                (9007199254740993, '30', 12345678901234567890.123456789);
            """;

    private final Api api = SharedServer.api();

    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void drawsTheGraphWithItsRatesAndFollowsTheRows() {
        TestDatabase upstream = SharedServer.follow("drawn", ITEMS + "CREATE TABLE idle (id int PRIMARY KEY);");
        api.sql("""
                CREATE ALIAS drawn.stock FOR drawn.items;
                CREATE MATERIALIZED VIEW drawn.worth AS SELECT sum(price) FROM drawn.stock, drawn.idle;
                """);
        show("drawn");
        browser.expectLinks(
                "drawn > drawn.items",
                "drawn > drawn.idle",
                "drawn.items > drawn.stock",
                "drawn.stock > drawn.worth",
                "drawn.idle > drawn.worth");
        browser.expect(".card.source", cards -> cards.singleElement().asString().matches("drawn PostgreSQL lag \\d.*"));

        browser.click(".card.alias", "stock");
        browser.expectRows(upstream.rows("SELECT * FROM drawn.items ORDER BY id"));
        upstream.execute("UPDATE drawn.items SET price = 2.00 WHERE id = 1; DELETE FROM drawn.items WHERE id = 2");
        browser.expectRows(upstream.rows("SELECT * FROM drawn.items ORDER BY id"));
        browser.expect("td.changed", cells -> cells.containsExactly("2.00"));
        browser.expect(
                ".change-log .fields",
                changes -> changes.containsExactlyInAnyOrder("id 1 price 1.50 → 2.00", "id 2 code 20 price NULL"));

        browser.eventually(() -> {
            upstream.execute("UPDATE drawn.items SET price = price + 1");
            assertThat(browser.links(".flowing"))
                    .containsExactlyInAnyOrder(
                            "drawn > drawn.items", "drawn.items > drawn.stock", "drawn.stock > drawn.worth");
        });
    }

    @Test
    @Tag("long")
    void sortsFiltersAndKeepsUpWithAFloodOfChanges() {
        TestDatabase upstream = SharedServer.follow("flood", ITEMS);
        browser.open("relations?schema=flood&name=items");
        browser.click("th button", "id");
        browser.click("th[aria-sort=ascending] button", "id");
        browser.expectRows(upstream.rows("SELECT * FROM flood.items ORDER BY id DESC"));

        upstream.execute("INSERT INTO flood.items SELECT n, n % 7, n FROM generate_series(3, 20000) n");
        browser.expectRows(upstream.rows("SELECT * FROM flood.items ORDER BY id DESC LIMIT 100"));
        browser.expect(".change-log li", changes -> changes.containsExactly("Too many changes to list"));

        browser.type(".filter-bar input", "many", Keys.ENTER);
        browser.expect(
                ".rows .problem",
                problems -> problems.singleElement().asString().contains("\"many\""));
        browser.click(".chip", "id = many");
        browser.type(".filter-bar input", "77", Keys.ENTER);
        browser.expectRows(upstream.rows("SELECT * FROM flood.items WHERE id = 77"));

        browser.click("button", "Pause");
        upstream.execute("UPDATE flood.items SET code = 'later' WHERE id = 77");
        api.caughtUp("flood.items");
        browser.expect("td", cells -> cells.containsExactly("77", "0", "77"));
        browser.click("button", "Resume");
        browser.expect("td", cells -> cells.containsExactly("77", "later", "77"));
    }

    @Test
    @Tag("long")
    void followsAnAliasThroughASwapAndSwapsItBack() {
        TestDatabase upstream = SharedServer.follow("swapped", ITEMS);
        api.sql("""
                CREATE SUBSOURCE swapped.slim AS SELECT id, code::int AS number FROM swapped.swapped.items;
                CREATE ALIAS swapped.early FOR swapped.items;
                """);
        api.sql("ALTER ALIAS swapped.early RENAME TO stock");
        browser.open("relations?schema=swapped&name=stock");
        browser.click("th button", "price");
        browser.expectRows(upstream.rows("SELECT * FROM swapped.items ORDER BY price"));

        api.sql("ALTER ALIAS swapped.stock SET ANY (swapped.slim)");
        browser.expect("th .name", names -> names.containsExactly("id", "number"));
        browser.expectRows(upstream.rows("SELECT id, code FROM swapped.items ORDER BY id"));

        browser.click(".tabs a", "History");
        browser.expect(
                ".timeline .what",
                changes -> changes.containsExactly(
                        "Swapped to ANY (swapped.slim) serving swapped.slim current", "Created for swapped.items"));
        browser.click("a", "Swap back");
        browser.click("button", "Run");
        browser.expect(".outcome", outcomes -> outcomes.hasSize(1));
        browser.click(".tabs a", "Aliases");
        browser.expect(".timeline .what", changes -> changes.contains("Swapped to swapped.items current"));
    }

    @Test
    @Tag("long")
    void showsWhatIsPausedLoadingFailingAndGone() {
        TestDatabase upstream = SharedServer.follow("ailing", ITEMS);
        api.sql("CREATE SUBSOURCE ailing.typed AS SELECT id, code::int FROM ailing.ailing.items");
        upstream.execute(
                "UPDATE ailing.items SET code = 'ten' WHERE id = 1; CREATE TABLE ailing.late (id int PRIMARY KEY)");
        show("ailing");
        browser.expect(".card .title", titles -> titles.contains("typed 1 error"));
        browser.click(".card", "typed");
        browser.expect(
                ".rows .problem",
                problems -> problems.singleElement().asString().contains("\"ten\""));
        browser.click(".inspector .tabs a", "Errors");
        browser.expect("td code.bad", values -> values.containsExactly("ten"));

        upstream.execute("UPDATE ailing.items SET code = '11' WHERE id = 1");
        browser.expect(".tab-body strong", texts -> texts.containsExactly("No row fails"));

        api.pause("ailing");
        api.sql("ALTER SOURCE ailing ADD TABLE ailing.late AS ailing.late; DROP SUBSOURCE ailing.typed");
        browser.expect(".card .title", titles -> titles.contains("ailing paused"));
        browser.expect(".card:has(progress) .title", titles -> titles.containsExactly("late loading"));
        browser.expect(".details strong", texts -> texts.containsExactly("There is nothing of that name"));

        api.sql("ALTER SOURCE ailing RESUME");
        browser.expect(".card .title", titles -> titles.contains("late subsource"));
    }

    @Test
    @Tag("long")
    void namesAndValuesStayText() {
        String name = "<img src=x onerror=alert(1)>/a.b;c%20&#\"é";
        String quoted = '"' + name.replace("\"", "\"\"") + '"';
        TestDatabase upstream = SharedServer.follow("marked", """
                CREATE TABLE %1$s (%1$s text PRIMARY KEY, "__proto__" text, "limit" int, "2" int);
                INSERT INTO %1$s VALUES ('<script>alert(1)</script>', '&amp;', 5, 2), ('</td><b>', '', 6, NULL);
                """.formatted(quoted));
        api.sql("CREATE SUBSOURCE marked.typed AS SELECT %1$s::int AS n FROM marked.marked.%1$s".formatted(quoted));
        api.sql("CREATE ALIAS marked.other FOR marked." + quoted);

        show("marked");
        browser.click(".card.subsource", "<img");
        browser.expect(".inspector h2 .name", names -> names.containsExactly("marked." + name));
        browser.click("th button", name);
        browser.click("th[aria-sort=ascending] button", name);
        browser.expectRows(upstream.rows("SELECT * FROM marked." + quoted + " ORDER BY \"limit\""));
        browser.type(".filter-bar input", "</td><b>", Keys.ENTER);
        browser.expectRows(upstream.rows("SELECT * FROM marked." + quoted + " WHERE \"limit\" = 6"));
        browser.click(".inspector .tabs a", "Columns");
        browser.expect("td:first-child", names -> names.containsExactly(name, "__proto__", "limit", "2"));
        browser.click(".inspector .tabs a", "Definition");
        browser.expect("pre", blocks -> blocks.singleElement().asString().contains(quoted));
        browser.click("a", "Query");
        browser.click("button", "Run");
        browser.expect("td", cells -> cells.contains("<script>alert(1)</script>", "&amp;"));
        browser.click(".tabs a", "Row errors");
        browser.expect("td code.bad", values -> values.contains("<script>alert(1)</script>", "</td><b>"));
        browser.click(".tabs a", "Aliases");
        browser.expect(".target", targets -> targets.contains("marked." + quoted));

        // Were any code to try, the policy would stop it.
        assertThat(browser.complaints()).isEmpty();
        assertThat(
                        browser.<String>evaluate(
                                "(() => { try { document.body.innerHTML = '<b>'; } catch (refusal) { return refusal.message; } })()"))
                .contains("TrustedHTML");
        assertThat(browser.complaints()).isNotEmpty();
    }

    @Test
    void aCardShowsHowMuchHasLoaded() {
        browser.open("sql");
        assertThat(browser.<List<Object>>evaluate("""
                Promise.all([import('/console/pipeline/model.js'), import('/console/pipeline/card.js')]).then(([model, card]) => {
                  const row = {schema: 'public', name: 'big', kind: 'subsource', status: 'loading', loaded_rows: '250000', estimated_rows: '1000000'};
                  const [node] = model.buildGraph({sources: [], relations: [row], dependencies: [], aliases: []}).values();
                  const [title, figures, bar] = card.cardContents(node);
                  return [figures.textContent, bar.position];
                })""")).containsExactly("250K of ~1M", 0.25);
    }

    @Test
    void inAnyGraphCardsKeepApartAndLinksRunFromLeftToRight() {
        browser.open("sql");
        Map<String, Long> counts = browser.evaluate("""
                import('/console/pipeline/layout.js').then(({layOut, linkKey, CARD}) => {
                  let seed = 1;
                  const random = bound => (seed = seed * 48271 % 2147483647) % bound;
                  const counts = {links: 0, overlapping: 0, outside: 0, backwards: 0};
                  for (let size = 1; size <= 60; size++) {
                    const nodes = [];
                    for (let id = 0; id < size; id++) {
                      const to = {id: String(id)};
                      const inputs = new Set(Array.from({length: id && random(4)}, () => nodes[random(id)]));
                      nodes.push(Object.assign(to, {inputs: [...inputs].map(from => ({from, to}))}));
                    }
                    const {corners, paths, width, height} = layOut(nodes);
                    for (const node of nodes) {
                      const {x, y} = corners.get(node.id);
                      counts.outside += !(x >= 0 && y >= 0 && x + CARD.width <= width && y + CARD.height <= height);
                      counts.overlapping += [...corners.values()]
                        .filter(other => Math.abs(other.x - x) < CARD.width && Math.abs(other.y - y) < CARD.height).length - 1;
                      for (const link of node.inputs) {
                        counts.links++;
                        counts.backwards += !(corners.get(link.from.id).x < x && paths.get(linkKey(link)).endsWith(` ${x} ${y + CARD.height / 2}`));
                      }
                    }
                  }
                  return counts;
                })""");
        assertThat(counts.get("links")).isGreaterThan(1000);
        assertThat(counts).containsAllEntriesOf(Map.of("overlapping", 0L, "outside", 0L, "backwards", 0L));
    }

    /** The graph of one source, whatever else the server has. */
    private void show(String source) {
        browser.open("");
        browser.type("input[type=search]", source);
    }
}
