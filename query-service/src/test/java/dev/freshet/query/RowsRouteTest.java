package dev.freshet.query;

import static dev.freshet.query.ServedStore.DATABASE;
import static dev.freshet.query.ServedStore.get;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.query.ServedStore.Response;
import dev.freshet.query.rows.CursorHolds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowsRouteTest {
    @BeforeAll
    static void load() {
        DATABASE.execute("""
                CREATE TABLE public.item (id int, name text, "limit" numeric, "a.b" boolean);
                INSERT INTO public.item VALUES
                    (1, 'pear', 12.50, true), (2, 'Peach', 3, false), (3, 'a,b', NULL, NULL), (4, NULL, 3, true), (5, 'o''k', 7, true)""");
        insert(
                newSubsource(
                        "item",
                        new Field("id", Type.INTEGER),
                        new Field("name", Type.TEXT),
                        new Field("limit", Type.NUMERIC),
                        new Field("a.b", Type.BOOLEAN)),
                "TABLE public.item");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            limit=9                               | true                      | id
            id=eq.2                               | id = 2                    | id
            id=gt.1&id=lte.4&id=neq.3             | id IN (2, 4)              | id
            id=not.lt.4&order=id.desc             | id >= 4                   | id DESC
            name=eq.o'k                           | name = 'o''k'             | id
            name=like.pe*                         | name LIKE 'pe%'           | id
            name=ilike.pe*                        | name ILIKE 'pe%'          | id
            name=in.("a,b",pear)                  | name IN ('a,b', 'pear')   | id
            name=not.in.(pear)                    | name <> 'pear'            | id
            id=in.()                              | false                     | id
            name=is.null                          | name IS NULL              | id
            a.b=not.is.true                       | "a.b" IS NOT TRUE         | id
            where.limit=gte.7.0                   | "limit" >= 7              | id
            where=limit=gte.7.0&where=id=lt.9     | "limit" >= 7 AND id < 9   | id
            where=id=gt.2&where=id=lt.9&id=neq.4  | id IN (3, 5, 6, 7, 8)     | id
            where=%22a%5C.b%22=is.true            | "a.b"                     | id
            order=limit.desc.nullslast            | true                      | "limit" DESC NULLS LAST, id
            order=a.b,limit.nullsfirst            | true                      | "a.b", "limit" NULLS FIRST, id
            """)
    void filtersAndOrdersAsPostgresDoes(String parameters, String condition, String order) {
        assertThat(get("/v1/relations/public.item/rows?format=text&" + parameters)
                        .rows())
                .isEqualTo(DATABASE.rows("SELECT * FROM public.item WHERE " + condition + " ORDER BY " + order));
    }

    @Test
    void rowsAreObjectsOfTheSelectedColumns() {
        assertThat(get("/v1/relations/item/rows?id=eq.1&select=limit,id").body())
                .startsWith("{\"rows\":[{\"limit\":12.50,\"id\":1}],\"next\":null,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nowhere/rows               | 404 | nowhere
            item/rows?nmae=eq.1        | 400 | nmae
            item/rows?select=nmae      | 400 | nmae
            item/rows?order=id.down    | 400 | id.down
            item/rows?id=5             | 400 | eq.5
            item/rows?id               | 400 | eq.5
            item/rows?id=eq.x          | 400 | filter on
            item/rows?id=in.1          | 400 | parentheses
            item/rows?name=in.("a)     | 400 | not closed
            item/rows?id=like.1        | 400 | integer
            item/rows?limit=100001     | 400 | 100000
            item/rows?limit=eq.5       | 400 | where.limit
            item/rows?where=eq.5       | 400 | where.where
            item/rows?where            | 400 | total=gte.10
            item/rows?where=nope=eq.5  | 400 | nope
            item/rows?cursor=abc       | 400 | cursor
            """)
    void refusesByName(String path, int status, String mention) {
        Response response = get("/v1/relations/" + path);

        assertThat(response.body()).contains(mention).doesNotContain("position");
        assertThat(response.status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"up, id, id", "down, id.desc, id DESC", "tied, third, 'third, id'"})
    void pagesGoOnAtTheTimeOfTheFirst(String name, String order, String sqlOrder) {
        String rows = "SELECT n AS id, n % 3 AS third FROM generate_series(1, 12) n";
        Subsource table = newSubsource(name, new Field("id", Type.INTEGER), new Field("third", Type.INTEGER));
        insert(table, rows);
        String path = "/v1/relations/" + name + "/rows?select=third&limit=4&order=" + order;

        Response page = get(path);
        String second = page.json().get("next").asString();
        List<List<String>> seen = new ArrayList<>(page.rows());
        insert(table, "VALUES (0, 0), (13, 0)");
        String holds =
                "SELECT time FROM freshet.live_reader_hold WHERE reader = 'cursor' AND collection_id = " + table.id();
        assertThat(DATABASE.value(holds)).isEqualTo(page.json().get("time").asString());
        while (!page.json().get("next").isNull()) {
            page = get(path + "&cursor=" + page.json().get("next").asString());
            assertThat(page.rows()).hasSize(4);
            seen.addAll(page.rows());
        }

        assertThat(DATABASE.rows(holds)).isEmpty();
        assertThat(seen).isEqualTo(DATABASE.rows("SELECT third FROM (" + rows + ") r ORDER BY " + sqlOrder));
        assertThat(get(path + "&id=gt.1&cursor=" + second).body()).contains("another request");
    }

    @Test
    void aHoldThatTwoCursorsShareOutlastsOneAndEndsWhenTheOtherIsAbandoned() {
        Subsource table = newSubsource("abandoned", new Field("id", Type.INTEGER));
        long time = insert(table, "VALUES (1)");
        List<Long> ids = List.of(table.id());
        String holds = "SELECT time FROM freshet.live_reader_hold WHERE collection_id = " + table.id();
        CursorHolds cursors = new CursorHolds(ServedStore.STORE.readerHolds(), Duration.ofSeconds(2));

        cursors.afterPage(ids, time, true, false)
                .then(cursors.afterPage(ids, time, true, false))
                .block();
        cursors.afterPage(ids, time, false, true).block();

        assertThat(DATABASE.value(holds)).isEqualTo("" + time);
        Awaitility.await().until(() -> DATABASE.rows(holds).isEmpty());
    }
}
