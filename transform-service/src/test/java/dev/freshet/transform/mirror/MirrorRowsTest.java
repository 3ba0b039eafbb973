package dev.freshet.transform.mirror;

import static dev.freshet.transform.ModelTable.row;
import static dev.freshet.transform.ModelTable.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Operations;
import dev.freshet.transform.ModelTable;
import dev.freshet.transform.subsource.Projection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MirrorRowsTest {
    @Property(tries = 300, seed = "20261225")
    void theSumOfChangesEqualsTheModel(@ForAll long seed, @ForAll boolean keyed) {
        Random random = new Random(seed);
        ModelTable model = new ModelTable(keyed);
        Mirror mirror = model.mirror(2, 1);
        RowOrder order = MirrorRows.orderOf(mirror);
        MirrorRows rows = new MirrorRows(mirror, Run.empty(order));
        Projection projection = new Projection(mirror, model.subsource(3, mirror));
        Run mirrored = Run.empty(order);
        Delta exported = Delta.empty(projection.order());

        for (int batch = 0; batch < 12; batch++) {
            model.changeAtRandom(random, random.nextInt(1 << random.nextInt(8)));
            Run change = rows.apply(model.takeOperations());
            mirrored = Run.merge(order, List.of(mirrored, change));
            exported = Delta.merge(
                    projection.order(),
                    List.of(exported, projection.apply(change.batches().iterator())));

            assertThat(texts(mirrored)).isEqualTo(model.expectedMirror());
            assertThat(texts(Run.merge(order, rows.trace().runs()))).isEqualTo(model.expectedMirror());
            assertThat(texts(exported.rows())).isEqualTo(model.expectedRows());
            assertThat(texts(exported.errors())).isEqualTo(model.expectedErrors());
        }
    }

    @Property(tries = 100, seed = "20261226")
    void aHistoryOfPutsAndRemovalsLeavesTheLastOfEachKey(@ForAll long seed) {
        Random random = new Random(seed);
        ModelTable log = new ModelTable(true);
        SnapshotRows snapshot = new SnapshotRows(log.mirror(2, 1));
        Map<Integer, List<String>> latest = new HashMap<>();
        for (int batch = 0; batch < 8; batch++) {
            for (int change = random.nextInt(40); change > 0; change--) {
                int id = random.nextInt(12);
                List<String> row = row(id, "1", "note " + random.nextInt(3), 0);
                int choice = random.nextInt(50);
                if (choice == 0) {
                    log.log(Operations.TRUNCATE, row);
                    latest.clear();
                } else if (choice < 20) {
                    log.log(Operations.REMOVE, row(id, null, null, 0));
                    latest.remove(id);
                } else {
                    log.log(Operations.PUT, row);
                    latest.put(id, row);
                }
            }
            snapshot.add(log.takeOperations());
        }

        assertThat(texts(snapshot.build()))
                .isEqualTo(latest.values().stream().collect(Collectors.toMap(row -> row, row -> 1L)));
    }

    @Test
    void anUnreadableValueMakesItsRowAnErrorAlsoWhereItIsNotSelected() {
        ModelTable model = new ModelTable(true);
        model.insert(row(1, "1", "\u00feit was garbled", 0));
        model.insert(row(2, "2", "", 0));
        MirrorRows rows = loaded(model);

        Delta exported = new Projection(rows.mirror(), model.subsource(3, rows.mirror()))
                .apply(rows.trace().scan());

        assertThat(texts(exported.rows())).isEqualTo(Map.of(List.of("2", "2"), 1L));
        assertThat(texts(exported.errors()))
                .isEqualTo(Map.of(Arrays.asList("invalid_value", "it was garbled", "1", null), 1L));
    }

    @Test
    void updatesOfManyChunksKeepTheValuesThatTheyLeaveOut() {
        int count = 3 * Batch.TARGET_ROWS;
        ModelTable before = new ModelTable(true);
        ModelTable after = new ModelTable(true);
        for (int id = 0; id < count; id++) {
            before.insert(row(id, "1", "note " + id, 0));
            after.insert(row(id, "2", "note " + id, 0));
        }
        MirrorRows rows = loaded(before);
        for (int id = count - 1; id >= 0; id--) {
            before.log(Operations.UPDATE, row(id, "2", id % 2 == 0 ? ModelTable.UNCHANGED : "note " + id, 0));
        }

        assertThat(rows.apply(before.takeOperations()).size()).isEqualTo(2L * count);
        assertThat(texts(Run.merge(rows.trace().order(), rows.trace().runs()))).isEqualTo(after.expectedMirror());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            insert of a key that is there, true,  1, 1, a,      added a row that the copy already has (upstream key 1)
            insert with a value left out,  true,  1, 2, \u00ff, added a row without all its values (upstream key 2)
            delete of an unknown key,      true,  2, 2, a,      changed a row that the copy lacks (upstream key 2)
            update of an unknown key,      true,  3, 2, a,      changed a row that the copy lacks (upstream key 2)
            delete of an unknown row,      false, 2, 1, b,      changed a row that the copy lacks
            """)
    void refusesWhatCannotHaveHappened(
            String scenario, boolean keyed, long operation, int id, String note, String why) {
        ModelTable model = new ModelTable(keyed);
        model.insert(row(1, "1", "a", 0));
        MirrorRows rows = loaded(model);
        model.log(operation, row(id, "1", note, 0));

        assertThatThrownBy(() -> rows.apply(model.takeOperations()))
                .isInstanceOf(DivergenceException.class)
                .hasMessage("upstream table \"public.orders\" no longer matches its copy: it " + why);
    }

    private static MirrorRows loaded(ModelTable model) {
        Mirror mirror = model.mirror(2, 1);
        MirrorRows rows = new MirrorRows(mirror, Run.empty(MirrorRows.orderOf(mirror)));
        rows.apply(model.takeOperations());
        return rows;
    }
}
