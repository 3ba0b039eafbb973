package dev.freshet.query.stream;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.freshet.columns.vector.Column;
import dev.freshet.store.format.ArrowOutput;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How one SQL type appears in Arrow.
 *
 * @param kind a constant of Arrow's {@code Type} union
 * @param type builds that type's table
 * @param values adds a column to a record batch, or fails with {@code OUT_OF_RANGE} for a value that the type lacks
 * @param extension the name of one of Arrow's canonical extension types
 * @param element the form of a list's elements
 */
record ArrowForm(
        byte kind,
        ToIntFunction<FlatBufferBuilder> type,
        BiConsumer<Column, ArrowOutput> values,
        @Nullable String extension,
        @Nullable ArrowForm element) {
    ArrowForm(byte kind, ToIntFunction<FlatBufferBuilder> type, BiConsumer<Column, ArrowOutput> values) {
        this(kind, type, values, null, null);
    }

    ArrowForm extendedAs(String name) {
        return new ArrowForm(kind, type, values, name, element);
    }
}
