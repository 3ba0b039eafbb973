package dev.freshet.model.catalog;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The hidden copy of a followed table, from which its subsources are computed. A row is the upstream's text for each of
 * the table's columns, then the member (partition or child) that holds it.
 */
public record Mirror(long id, long sourceId, UpstreamTable table) implements Stored {
    public int memberColumn() {
        return table.columns().size();
    }

    /** An integer key keeps its order, which is also that of the subsources and often that of the table's pages. */
    @Override
    public List<Type> types() {
        List<Type> types = new ArrayList<>(Collections.nCopies(table.columns().size(), Type.TEXT));
        for (int column : table.key()) {
            Kind kind = table.columns().get(column).type().kind();
            if (kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT) {
                types.set(column, Type.NUMERAL);
            }
        }
        types.add(Type.BIGINT);
        return List.copyOf(types);
    }

    /** The table's key, or all its columns if it has none; then the member. */
    @Override
    public List<Integer> key() {
        if (table.key().isEmpty()) {
            return IntStream.rangeClosed(0, memberColumn()).boxed().toList();
        }
        List<Integer> key = new ArrayList<>(table.key());
        key.add(memberColumn());
        return List.copyOf(key);
    }

    @Override
    public List<Long> dependencies() {
        return List.of(sourceId);
    }
}
