package dev.freshet.transform.subsource;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.Selection;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProjectionsTest {
    private static final Mirror MIRROR = new Mirror(
            2,
            1,
            new UpstreamTable("1", "public", "t", List.of(new UpstreamColumn("id", "id", Type.INTEGER)), List.of(0)));

    @Test
    void valuesTooLargeForOneBatchAreComputedInSeveralAndStopNoSibling() {
        String[] ids = IntStream.range(0, 280).mapToObj(String::valueOf).toArray(String[]::new);
        Batch rows = Batch.inserting(List.of(BytesColumn.of(ids)), ids.length);

        List<Delta> deltas = new Projections(
                        List.of(projection("repeat('0123456789', 100000 + id)"), projection("id::text")))
                .apply(List.of(rows).iterator());

        assertThat(deltas).hasSize(2).allSatisfy(delta -> {
            assertThat(delta.rows().size())
                    .as("all rows but the one that fails")
                    .isEqualTo(ids.length - 1);
            assertThat(delta.errors().batches())
                    .singleElement()
                    .satisfies(errors -> assertThat(errors.diff(0)).isOne());
        });
    }

    private static Projection projection(String formula) {
        Selection selection = new Selection(List.of(new Field("id", Type.INTEGER)), Map.of(0, formula), "id / id = 1");
        return new Projection(
                MIRROR,
                new Subsource(
                        3,
                        new QualifiedName("public", "t"),
                        1,
                        2,
                        List.of(new Field("v", Type.TEXT)),
                        List.of("id"),
                        List.of(),
                        false,
                        selection,
                        null,
                        SubsourceOptions.DEFAULT,
                        Retention.DEFAULT,
                        null));
    }
}
