package dev.freshet.benchmarks.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows in a form that every engine agrees on: sorted, with numbers to four decimals, since averages differ after that. */
record Answer(List<String> rows) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");

    static Answer of(List<? extends List<? extends @Nullable Object>> rows) {
        return new Answer(rows.stream()
                .map(row -> row.stream().map(Answer::spell).collect(Collectors.joining("|")))
                .sorted()
                .toList());
    }

    static Answer of(List<Type> types, Iterator<Batch> batches) {
        List<List<String>> rows = new ArrayList<>();
        batches.forEachRemaining(batch -> IntStream.range(0, batch.size())
                .forEach(row -> rows.addAll(Collections.nCopies(
                        Math.toIntExact(batch.diff(row)),
                        IntStream.range(0, types.size())
                                .mapToObj(
                                        column -> TextForm.of(types.get(column)).format(batch.column(column), row))
                                .toList()))));
        return of(rows);
    }

    void check(Answer expected, String whose) {
        assertThat(rows).as(whose).isNotEmpty().isEqualTo(expected.rows);
    }

    private static String spell(@Nullable Object value) {
        String text = String.valueOf(value);
        return NUMBER.matcher(text).matches()
                ? new BigDecimal(text).setScale(4, RoundingMode.HALF_UP).toPlainString()
                : text;
    }
}
