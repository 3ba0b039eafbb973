package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One generation of a query whose answer is kept current. Its names may change, but never what it computes.
 *
 * @param columnNames the names that the user gave to the first columns; there may be none
 * @param query the SQL as the user wrote it; its owner plans it anew, so plans are never stored
 */
public record View(
        long id,
        QualifiedName name,
        List<String> columnNames,
        String query,
        List<Field> columns,
        List<Integer> key,
        List<Binding> bindings,
        Retention retain,
        ViewRunner runner)
        implements Relation {
    /**
     * What a name stands for. There is one for each name in the query, and for each member that an alias leads to.
     *
     * @param relations the relation of that name; none for an alias
     * @param expansion present for an alias
     */
    public record Binding(
            QualifiedName name,
            List<Long> relations,
            @Nullable Expansion expansion) {
        public Binding {
            relations = List.copyOf(relations);
        }

        public Binding(QualifiedName name, List<Long> relations) {
            this(name, relations, null);
        }

        private Binding retyped(UnaryOperator<Type> scalar) {
            return expansion == null ? this : new Binding(name, relations, expansion.retyped(scalar));
        }
    }

    public View {
        columnNames = List.copyOf(columnNames);
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        bindings = List.copyOf(bindings);
    }

    public View(
            long id,
            QualifiedName name,
            List<String> columnNames,
            String query,
            List<Field> columns,
            List<Integer> key,
            List<Binding> bindings) {
        this(id, name, columnNames, query, columns, key, bindings, Retention.DEFAULT, ViewRunner.LOCAL);
    }

    /** The relations that it reads, each once. */
    public List<Long> inputs() {
        return bindings.stream()
                .flatMap(binding -> binding.relations().stream())
                .distinct()
                .toList();
    }

    @Override
    public List<Long> dependencies() {
        return inputs();
    }

    @Override
    public View renamed(QualifiedName to) {
        return new View(id, to, columnNames, query, columns, key, bindings, retain, runner);
    }

    @Override
    public View retaining(Retention next) {
        return new View(id, name, columnNames, query, columns, key, bindings, next, runner);
    }

    @Override
    public View retyped(UnaryOperator<Type> scalar) {
        return new View(
                id,
                name,
                columnNames,
                query,
                Field.retyped(columns, scalar),
                key,
                bindings.stream().map(binding -> binding.retyped(scalar)).toList(),
                retain,
                runner);
    }
}
