package dev.freshet.query;

import static dev.freshet.query.ServedStore.STORE;
import static dev.freshet.query.ServedStore.await;
import static dev.freshet.query.ServedStore.change;
import static dev.freshet.query.ServedStore.get;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static dev.freshet.query.ServedStore.transact;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.catalog.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Feeds of names whose meaning changes. Each is followed live, and then again from the store. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AliasChangesTest {
    private static final Field ID = new Field("id", Type.INTEGER);
    private static final Field NAME = new Field("name", Type.TEXT);
    private static final String COLUMNS = "id integer, name text";

    @Test
    void aSwapIsItsDifference() {
        Subsource old = table("swap_old", "VALUES (1, 'a'), (2, 'b')", ID, NAME);
        Subsource next = table("swap_new", "VALUES (1, 'a'), (2, 'c')", ID, NAME);
        long start = point("swapped", Target.one(old.name()), 0);

        assertThat(follow("swapped", start, () -> {
                    insert(old, "SELECT 3, 'old'");
                    point("swapped", Target.one(next.name()), 0);
                    insert(old, "SELECT 4, 'unseen'");
                    return insert(next, "SELECT 5, 'new'");
                }))
                .containsExactly("+1 3 old", "-1 2 b", "-1 3 old", "+1 2 c", "+1 5 new");
    }

    @Test
    void oldRowsLeaveUnderTheOldColumns() {
        Subsource old = table("narrow", "VALUES (1)", ID);
        Subsource next = table("wide", "VALUES (1, 'a')", ID, NAME);
        long start = point("widened", Target.one(old.name()), 0);

        assertThat(follow("widened", start, () -> point("widened", Target.one(next.name()), 0)))
                .containsExactly("-1 1", COLUMNS, "+1 1 a");
        assertThat(OpenFeed.all("widened?select=id&after=" + start + "&until=" + now()))
                .containsExactly("id integer");
    }

    @Test
    void aRowThatLooksTheSameOutlastsAChangeOfType() {
        Subsource old = table("ints", "VALUES (1), (2)", ID);
        Subsource next = table("bigints", "VALUES (1), (3)", new Field("id", Type.BIGINT));
        long start = point("retyped", Target.one(old.name()), 0);

        assertThat(follow("retyped", start, () -> point("retyped", Target.one(next.name()), 0)))
                .containsExactly("-1 2", "id bigint", "+1 3");
    }

    @Test
    void aReplacementIsItsDifference() {
        Subsource old = table("replaced", "VALUES (1), (2)", ID);
        Subsource next = table("replacing", "VALUES (2), (3)", ID);
        UnaryOperator<Catalog> replace = base -> new Catalog(
                base.time(),
                base.nextId(),
                base.with(next.renamed(old.name())).entries().stream()
                        .map(entry -> entry.id() == old.id()
                                ? new Catalog.Entry(old, entry.changedAt(), new Phase.Retired(next.id()))
                                : entry)
                        .toList());

        assertThat(follow("replaced", now(), () -> transact(replace))).containsExactly("-1 1", "+1 3");
    }

    @Test
    void aFailoverIsItsDifference() {
        Target target = Target.any(
                List.of(
                        table("first_copy", "VALUES (1), (2)", ID).name(),
                        table("spare_copy", "VALUES (2), (3)", ID).name()),
                Target.DEFAULT_MAX_STALENESS);

        assertThat(follow("either", point("either", target, 0), () -> point("either", target, 1)))
                .containsExactly("-1 1", "+1 3");
    }

    @Test
    void aMovingBoundaryTakesLiveRowsAway() {
        Subsource history = table("archive", "VALUES (1, 'old')", ID, NAME);
        Subsource live = table("recent", "VALUES (1, 'live'), (2, 'same'), (3, 'live'), (4, 'live')", ID, NAME);
        long start = point("visits", moving(history, live), 0);

        assertThat(follow("visits", start, () -> {
                    insert(history, "VALUES (2, 'same'), (3, 'old')");
                    return change(history, "VALUES (3, 'old')", "SELECT WHERE false");
                }))
                .containsExactly("-1 3 live", "+1 3 old", "-1 3 old", "+1 3 live");
    }

    @Test
    void anOpenFeedOutlastsASwapThatDropsTheOldTarget() {
        Subsource old = table("doomed", "VALUES (1), (2)", ID);
        Subsource next = table("heir", "VALUES (2), (3)", ID);
        long start = point("inherited", Target.one(old.name()), 0);
        try (OpenFeed feed = new OpenFeed("inherited?after=" + start)) {
            long time = transact(base -> base.with(alias(base, "inherited", Target.one(next.name()), 0))
                    .without(old.id()));

            assertThat(feed.through(time)).containsExactly("id integer", "-1 1", "+1 3");
        }
        assertThat(get(OpenFeed.path("inherited?after=" + start)).status()).isEqualTo(410);
    }

    @Test
    void aFeedResumesPastAnErrorThatASwapHasLeftBehind() {
        Subsource table = table("divided", "VALUES (1), (2)", ID);
        Subsource next = table("undivided", "VALUES (6), (7)", ID);
        QualifiedName view = new QualifiedName("public", "quotients");
        transact(base -> base.with(new View(
                base.nextId(),
                view,
                List.of(),
                "SELECT 12 / id AS id FROM divided",
                List.of(ID),
                List.of(),
                List.of(new View.Binding(table.name(), List.of(table.id()))))));
        assertThat(get("/v1/relations/quotients/rows").rows()).hasSize(2);
        long start = point("mended", Target.one(view), 0);
        insert(table, "VALUES (0), (3)");
        long swapped = point("mended", Target.one(next.name()), 0);

        assertThat(OpenFeed.all("mended?after=" + start + "&until=" + swapped))
                .filteredOn(line -> !line.equals("id integer"))
                .containsExactly("-1 12", "+1 7");
    }

    @Test
    void aSwapThatLosesAFilteredColumnEndsTheFeed() {
        Subsource old = table("named", "VALUES (1, 'a')", ID, NAME);
        Subsource next = table("nameless", "VALUES (1)", ID);
        point("filtered", Target.one(old.name()), 0);
        try (OpenFeed feed = new OpenFeed("filtered?name=eq.a")) {
            long time = point("filtered", Target.one(next.name()), 0);

            JsonNode error = feed.error(new ArrayList<>());

            assertThat(error.at("/problem/detail").asString()).contains("has no column \"name\"");
            assertThat(error.get("time").asLong()).isEqualTo(time - 1);
        }
    }

    /** The rows route is the oracle: it computes each time's rows anew, by another plan. */
    @Test
    void theChangesUpToATimeSumToItsRows() {
        Random random = new Random(7);
        List<Subsource> members =
                List.of(table("left_part", "SELECT 0, 'a'", ID, NAME), table("right_part", "SELECT 0, 'a'", ID, NAME));
        List<Target> targets = List.of(
                Target.one(members.get(0).name()),
                Target.all(members.stream().map(Subsource::name).toList(), Target.MissingColumns.NULL),
                moving(members.get(0), members.get(1)),
                moving(members.get(1), members.get(0)));
        String selection = "shuffled?select=name&id=neq.3";
        Set<List<Integer>> present = new HashSet<>();
        List<Long> times = new ArrayList<>(List.of(point("shuffled", targets.get(1), 0)));
        Map<String, Long> sum = new HashMap<>();
        try (OpenFeed live = new OpenFeed(selection)) {
            for (int step = 0; step < 40; step++) {
                int member = random.nextInt(2);
                int id = 1 + random.nextInt(6);
                String row = "SELECT " + id + ", '" + "abc".charAt((id + member) % 3) + "'";
                if (random.nextInt(5) == 0) {
                    times.add(point("shuffled", targets.get(random.nextInt(targets.size())), 0));
                } else if (present.remove(List.of(member, id))) {
                    times.add(change(members.get(member), row, "SELECT WHERE false"));
                } else {
                    present.add(List.of(member, id));
                    times.add(insert(members.get(member), row));
                }
            }
            List<String> whole = OpenFeed.all(selection + "&asOf=" + times.get(0) + "&until=" + times.get(40));
            assertThat(live.through(times.get(40))).isEqualTo(whole);
        }
        for (int index = 0; index < times.size(); index += 5) {
            long time = times.get(index);
            String from = index == 0 ? "&asOf=" + time : "&after=" + times.get(index - 5);
            OpenFeed.all(selection + from + "&until=" + time).stream()
                    .filter(line -> !line.equals("name text"))
                    .map(line -> line.split(" ", -1))
                    .forEach(line -> sum.merge(line[1], Long.valueOf(line[0]), (a, b) -> a + b == 0 ? null : a + b));

            assertThat(sum)
                    .isEqualTo(get("/v1/relations/shuffled/rows?select=name&id=neq.3&asOf=" + time).rows().stream()
                            .collect(Collectors.groupingBy(row -> row.get(0), Collectors.counting())));
        }
    }

    /** The lines after the first, from a time up to the one that some commits give. */
    private static List<String> follow(String name, long start, LongSupplier commits) {
        try (OpenFeed live = new OpenFeed(name + "?after=" + start)) {
            long end = commits.getAsLong();
            List<String> lines = live.through(end);
            assertThat(OpenFeed.all(name + "?after=" + start + "&until=" + end))
                    .as("the feed from the store")
                    .isEqualTo(lines);
            return lines.subList(1, lines.size());
        }
    }

    private static Target moving(Subsource history, Subsource live) {
        return Target.history(
                List.of(history.name()),
                List.of(live.name()),
                Target.MissingColumns.NULL,
                new Target.Boundary("id", Target.Extreme.MAX, null));
    }

    private static Subsource table(String name, String rows, Field... columns) {
        Subsource table = newSubsource(name, columns);
        insert(table, rows);
        return table;
    }

    private static long point(String name, Target target, int serving) {
        return transact(base -> base.with(alias(base, name, target, serving)));
    }

    private static Alias alias(Catalog base, String name, Target target, int serving) {
        QualifiedName qualified = new QualifiedName("public", name);
        return new Alias(base.alias(qualified).map(Alias::id).orElse(base.nextId()), qualified, target, null, serving);
    }

    private static long now() {
        return await(STORE.timeline().fresh()).clock();
    }
}
