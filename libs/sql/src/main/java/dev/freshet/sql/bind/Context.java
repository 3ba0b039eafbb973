package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.render.Quoting;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Term;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What all the parts of one statement share while it is bound. */
final class Context {
    private static final int MAX_FROM_ITEMS = 64;
    private static final int MAX_EXPRESSION_PARTS = 500_000;
    private static final int FREE_EXPRESSION_PARTS = 10_000;
    private static final int MAX_PARTS_PER_TERM = 16;

    private final Names names;
    private final Parameters parameters;
    private final Map<Long, Table> tables = new LinkedHashMap<>();
    private final Set<Term> writtenTerms = Collections.newSetFromMap(new IdentityHashMap<>());
    private int fromItems;
    private int expressionParts;

    Context(Names names, Parameters parameters) {
        this.names = names;
        this.parameters = parameters;
    }

    Parameters parameters() {
        return parameters;
    }

    /** The relations named so far, each once. */
    List<Table> tables() {
        return List.copyOf(tables.values());
    }

    Table table(FromItem.Named item) {
        List<String> parts = item.name();
        if (parts.size() > 2) {
            throw Problems.invalid(item.position(), "too many dotted names: " + String.join(".", parts))
                    .withHint("A query reads a relation as name or schema.name, without its source.");
        }
        QualifiedName name = new QualifiedName(
                parts.size() == 1 ? QualifiedName.DEFAULT_SCHEMA : parts.get(0), parts.get(parts.size() - 1));
        Table table = names.find(name).orElseThrow(() -> {
            FreshetException unknown =
                    Problems.at(item.position(), ErrorCode.UNKNOWN_NAME, "relation \"" + name + "\" does not exist");
            return Suggestions.suggest(unknown, name.name(), names.all(), QualifiedName::name, Quoting::name);
        });
        tables.putIfAbsent(table.id(), table);
        return table;
    }

    /** The type that a cast names. One of the upstream's own is known only through a column that the query can read. */
    Type type(Type written, int position) {
        if (written.kind() == Kind.ARRAY) {
            return Type.arrayOf(type(written.elementType(), position));
        }
        if (written.kind() != Kind.OTHER) {
            return written;
        }
        String name = withoutDefaultSchema(written);
        return tables.values().stream()
                .flatMap(table -> table.columns().stream())
                .map(column ->
                        column.type().kind() == Kind.ARRAY ? column.type().elementType() : column.type())
                .filter(type ->
                        type.kind() == Kind.ENUM && withoutDefaultSchema(type).equals(name))
                .findFirst()
                .orElseThrow(() -> Problems.at(
                                position, ErrorCode.UNSUPPORTED, "a cast to type " + written + " is not supported")
                        .withHint("Cast to a built-in type, or to an enum of a relation that the query reads."));
    }

    private static String withoutDefaultSchema(Type type) {
        return type.toString().replace("\"", "").replaceFirst("^" + QualifiedName.DEFAULT_SCHEMA + "\\.", "");
    }

    void countFromItem(int position) {
        if (++fromItems > MAX_FROM_ITEMS) {
            throw Problems.at(
                            position,
                            ErrorCode.TOO_LARGE,
                            "a query may read at most " + MAX_FROM_ITEMS + " relations and subqueries")
                    .withHint("Make a materialized view of a part of it.");
        }
    }

    /**
     * BETWEEN, IN and CASE repeat their operand, so a short text that nests them can stand for a huge expression. The
     * limit grows with what was written, so that such a text is refused before it costs much.
     */
    void countExpressionPart(Term term) {
        writtenTerms.add(term);
        int limit = Math.min(MAX_EXPRESSION_PARTS, FREE_EXPRESSION_PARTS + MAX_PARTS_PER_TERM * writtenTerms.size());
        if (++expressionParts > limit) {
            throw Problems.at(term.position(), ErrorCode.TOO_LARGE, "the statement's expressions are too large");
        }
    }
}
