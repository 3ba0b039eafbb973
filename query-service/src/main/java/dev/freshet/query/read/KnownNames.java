package dev.freshet.query.read;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One catalog's names, each of which is described once, however many reads ask for it. */
final class KnownNames implements Names {
    private final Names names;
    private final Map<QualifiedName, Table> found = new ConcurrentHashMap<>();

    KnownNames(Names names) {
        this.names = names;
    }

    @Override
    public Optional<Table> find(QualifiedName name) {
        Table known = found.get(name);
        if (known != null) {
            return Optional.of(known);
        }
        Optional<Table> table = names.find(name);
        table.ifPresent(described -> found.put(name, described));
        return table;
    }

    @Override
    public Optional<View.Binding> binding(QualifiedName name) {
        return names.binding(name);
    }

    @Override
    public List<Expression> guarantees(Table table) {
        return names.guarantees(table);
    }

    @Override
    public List<QualifiedName> all() {
        return names.all();
    }
}
