package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.testkit.ResultColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A query's columns and rows in PostgreSQL's spelling, whichever system gave them. */
record Answer(List<ResultColumn> columns, List<List<String>> rows) {
    static Answer of(List<Field> fields, Iterator<Batch> batches) {
        List<TextForm> forms = Field.types(fields).stream().map(TextForm::of).toList();
        List<List<String>> rows = new ArrayList<>();
        batches.forEachRemaining(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                List<String> values = new ArrayList<>();
                for (int index = 0; index < batch.width(); index++) {
                    Column column = batch.column(index);
                    values.add(column.isNull(row) ? null : forms.get(index).format(column, row));
                }
                assertThat(batch.diff(row)).as("copies of %s", values).isPositive();
                rows.addAll(Collections.nCopies(Math.toIntExact(batch.diff(row)), values));
            }
        });
        return new Answer(
                fields.stream()
                        .map(field ->
                                new ResultColumn(field.name(), field.type().toString()))
                        .toList(),
                rows);
    }

    void assertSameAs(Answer expected, boolean inOrder, String what) {
        assertThat(columns).as("columns of %s", what).isEqualTo(expected.columns);
        Map<List<String>, Integer> surplus = new LinkedHashMap<>();
        rows.forEach(row -> surplus.merge(row, 1, Integer::sum));
        expected.rows.forEach(row -> surplus.merge(row, -1, Integer::sum));
        surplus.values().removeIf(copies -> copies == 0);
        assertThat(surplus)
                .as("rows of %s, by their copies more than expected", what)
                .isEmpty();
        if (inOrder) {
            assertThat(rows).as("order of %s", what).isEqualTo(expected.rows);
        }
    }
}
