package dev.freshet.query;

import static dev.freshet.query.ServedStore.change;
import static dev.freshet.query.ServedStore.get;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static dev.freshet.query.ServedStore.transact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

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

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select=name                  | name text; +2 green; +1 it's black; -1 green; +1 white; -1 green
            select=id                    | id integer; +1 1; +1 2; +1 3; -1 1
            select=id&name=eq.green      | id integer; +1 1; +1 2; -1 2; -1 1
            select=id&name=like.it's*    | id integer; +1 3
            select=id&id=in.(2,3)&id=lt.3 | id integer; +1 2
            select=id&id=in.()           | id integer
            select=id&keyRange=-40&id=eq.3 | id integer; +1 3
            select=id&keyRange=40-       | id integer
            """)
    void filtersAndConsolidatesEachTime(String parameters, String lines) {
        assertThat(OpenFeed.all("teas?" + parameters + "&asOf=" + loaded + "&until=" + deleted))
                .containsExactly(lines.split("; "));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            nothing                                        | 404 | does not exist
            freshet.relations                              | 400 | system relation
            teas?after=1                                   | 410 | since is
            teas?asOf=1960-01-01                           | 410 | since is
            teas?after=1&asOf=1                            | 400 | not both
            teas?until=soon                                | 400 | ISO 8601
            teas?until=1                                   | 400 | before the feed's start
            teas?limit=5                                   | 400 | no column
            teas?id=eq.x                                   | 400 | the filter on
            teas?after=2999-01-01T00:00:00Z&timeoutSeconds=0.2 | 504 | timed out
            """)
    void refusesBeforeItStarts(String target, int status, String detail) {
        ServedStore.Response response = get(OpenFeed.path(target));

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.json().get("detail").asString()).contains(detail);
    }

    @Test
    void eventsResumeFromTheLastIdAndOnlyProgressHasOne() {
        String path = OpenFeed.path("teas?select=id&format=text&asOf=" + loaded + "&until=" + deleted);

        String body = get(path, "Accept", "text/event-stream", "Last-Event-ID", "" + updated)
                .body();

        assertThat(Stream.of(body.split("\n\n")).distinct().skip(1))
                .containsExactly(
                        "id: %d\ndata: {\"type\":\"progress\",\"time\":%<d}".formatted(updated),
                        "data: {\"type\":\"change\",\"time\":%d,\"diff\":-1,\"row\":{\"id\":\"1\"}}".formatted(deleted),
                        "id: %d\ndata: {\"type\":\"progress\",\"time\":%<d}".formatted(deleted));
        assertThat(body).startsWith("data: {\"type\":\"columns\"");
        assertThat(get(path, "Accept", "text/event-stream", "Last-Event-ID", "" + deleted)
                        .status())
                .isEqualTo(204);
    }

    @Test
    void aLineBreakInAJsonValueDoesNotBreakItsLine() {
        long time = insert(newSubsource("notes", ID, new Field("note", Type.JSON)), "SELECT 1, E'[1,\\r\\n2]'");

        assertThat(get(OpenFeed.path("notes?asOf=" + time + "&until=" + time)).body())
                .contains("{\"id\":1,\"note\":[1,  2]}}\n");
    }

    @Test
    void aViewsErrorEndsItsFeedJustBeforeItAndIsPassedOverOnceMended() {
        Subsource table = newSubsource("divisors", ID);
        insert(table, "SELECT 1");
        transact(base -> base.with(new View(
                base.nextId(),
                new QualifiedName("public", "shares"),
                List.of(),
                "SELECT 12 / min(id) AS id FROM divisors",
                List.of(ID),
                List.of(),
                List.of(new View.Binding(table.name(), List.of(table.id()))))));
        try (OpenFeed feed = new OpenFeed("shares")) {
            change(table, "SELECT 1", "SELECT 3");
            long failed = insert(table, "SELECT 0");
            List<String> lines = new ArrayList<>();

            JsonNode error = feed.error(lines);

            assertThat(lines).containsExactly("id integer", "+1 12", "-1 12", "+1 4");
            assertThat(error.get("time").asLong()).isEqualTo(failed - 1);
            assertThat(error.at("/problem/code").asString()).isEqualTo("division_by_zero");
            assertThat(get(OpenFeed.path("shares")).status()).isEqualTo(422);
            assertThat(get(OpenFeed.path("shares?after=" + failed)).status()).isEqualTo(422);

            long still = change(table, "SELECT 3", "SELECT 2");
            long mended = change(table, "SELECT 0", "SELECT 5");
            String resumed = "shares?after=" + (failed - 1);
            assertThat(OpenFeed.all(resumed + "&until=" + mended)).containsExactly("id integer", "-1 4", "+1 6");
            try (OpenFeed within = new OpenFeed(resumed + "&until=" + still)) {
                assertThat(within.error(new ArrayList<>()).get("time").asLong()).isEqualTo(failed - 1);
            }
        }
    }

    @Test
    void aDropEndsTheFeed() {
        Subsource table = newSubsource("short_lived", ID);
        insert(table, "SELECT 1");
        try (OpenFeed feed = new OpenFeed("short_lived")) {
            long time = transact(base -> base.without(table.id()));

            assertThat(feed.error(new ArrayList<>()).at("/problem/detail").asString())
                    .isEqualTo("\"short_lived\" was dropped or renamed at time " + time);
        }
    }
}
