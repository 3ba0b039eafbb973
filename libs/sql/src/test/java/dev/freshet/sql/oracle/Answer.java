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
import java.util.List;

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
        if (inOrder) {
            assertThat(rows).as("rows of %s", what).containsExactlyElementsOf(expected.rows);
        } else {
            assertThat(rows).as("rows of %s", what).containsExactlyInAnyOrderElementsOf(expected.rows);
        }
    }
}
