package dev.freshet.query;

import static dev.freshet.query.ServedStore.change;
import static dev.freshet.query.ServedStore.get;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Subsource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChangesRouteTest {
    private static final Field ID = new Field("id", Type.INTEGER);
    private static final Field NAME = new Field("name", Type.TEXT);
    private static final String COLUMNS = "id integer, name text";

    private static long loaded;
    private static long updated;
    private static long deleted;

    @BeforeAll
    static void makeHistory() {
        Subsource teas = newSubsource("teas", ID, NAME);
        loaded = insert(teas, "VALUES (1, 'green'), (2, 'green'), (3, 'it''s black')");
        updated = change(teas, "VALUES (2, 'green')", "VALUES (2, 'white')");
        deleted = change(teas, "VALUES (1, 'green')", "SELECT WHERE false");
    }

    @Test
    void writesEachKindOfLine() {
        assertThat(get(OpenFeed.path("teas?id=eq.2&asOf=" + loaded + "&until=" + updated))
                        .body()
                        .lines()
                        .distinct())
                .containsExactly("""
                        {"type":"columns","time":T1,"columns":[{"name":"id","type":"integer"},{"name":"name","type":"text"}],"key":["id"]}
                        {"type":"change","time":T1,"diff":1,"row":{"id":2,"name":"green"}}
                        {"type":"progress","time":T1}
                        {"type":"change","time":T2,"diff":-1,"row":{"id":2,"name":"green"}}
                        {"type":"change","time":T2,"diff":1,"row":{"id":2,"name":"white"}}
                        {"type":"progress","time":T2}""".replace("T1", "" + loaded)
                        .replace("T2", "" + updated)
                        .split("\n"));
    }

    @Test
    void afterLeavesItsTimeOutAndUntilTakesItIn() {
        assertThat(OpenFeed.all("teas?after=" + updated + "&until=" + deleted)).containsExactly(COLUMNS, "-1 1 green");
        assertThat(OpenFeed.all("teas?after=" + updated + "&until=" + (deleted - 1)))
                .containsExactly(COLUMNS);
    }

    @Test
    void startsWithTheRowsAndThenFollows() {
        Subsource live = newSubsource("live_teas", ID, NAME);
        long start = insert(live, "VALUES (1, 'a')");
        try (OpenFeed first = new OpenFeed("live_teas");
                OpenFeed second = new OpenFeed("live_teas")) {
            assertThat(first.through(start)).containsExactly(COLUMNS, "+1 1 a");

            long time = change(live, "VALUES (1, 'a')", "VALUES (0, 'b'), (1, 'c')");

            assertThat(first.through(time)).containsExactly("-1 1 a", "+1 0 b", "+1 1 c");
            assertThat(second.through(time)).containsExactly(COLUMNS, "+1 1 a", "-1 1 a", "+1 0 b", "+1 1 c");
            assertThat(first.next().get("type").asString())
                    .as("the line of an idle feed")
                    .isEqualTo("progress");
        }
    }
}
