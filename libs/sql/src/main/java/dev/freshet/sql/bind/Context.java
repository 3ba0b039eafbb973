package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.render.Quoting;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What all the parts of one statement share while it is bound. */
final class Context {
    private static final int MAX_OPERATORS = 128;
    private static final int MAX_EXPANDED_COLUMNS = 200_000;
    private static final int MAX_EXPRESSION_PARTS = 500_000;
    private static final int FREE_EXPRESSION_PARTS = 10_000;
    private static final int MAX_PARTS_PER_TERM = 16;

    private final Names names;
    private final Parameters parameters;
    private final Expander expander;
    private final List<Table> named = new ArrayList<>();
    private final Set<Term> writtenTerms = Collections.newSetFromMap(new IdentityHashMap<>());
    private final IdentityHashMap<Term.Subquery, String> subqueryNames = new IdentityHashMap<>();
    private final PlanDepth depth = new PlanDepth();
    private final boolean maintained;
    private int operators;
    private int expandedColumns;
    private int expressionParts;
    private int lastId;
    private int clockPosition;

    /** {@code maintained} tells a view from a read. */
    Context(Names names, Lookahead lookahead, boolean maintained) {
        this.expander = new Expander(names, lookahead, maintained);
        this.names = names;
        this.maintained = maintained;
        this.parameters = new Parameters(!maintained);
    }

    PlanDepth depth() {
        return depth;
    }

    BoundQuery finish(Plan plan, List<Field> fields, int position) {
        depth.check(plan, position);
        return new BoundQuery(
                hasIds() ? BindingIds.unique(plan) : plan,
                fields,
                parameters.types(),
                expander.tables(),
                expander.finish(parameters.types().size()),
                clockPosition);
    }

    /** An id for a {@link Plan.Let} or a {@link Plan.Recursive}. */
    int nextId() {
        return ++lastId;
    }

    boolean hasIds() {
        return lastId > 0;
    }

    /** Keeps the name of a subquery's column, which a select list shows as its own. */
    void name(Term.Subquery subquery, String name) {
        subqueryNames.put(subquery, name);
    }

    String nameOf(Term.Subquery subquery) {
        return Objects.requireNonNull(subqueryNames.get(subquery));
    }

    void readClock(String name, Clause clause, int position) {
        if (maintained && !clause.readsClock()) {
            throw Problems.unsupported(position, "in a materialized view, " + name + " in " + clause.name())
                    .withHint(
                            "A view may only filter by the clock, as in WHERE placed > now() - interval '1 hour'. Compute the rest when you read the view.");
        }
        clockPosition = clockPosition == 0 ? position : clockPosition;
    }

    Parameters parameters() {
        return parameters;
    }

    /** The rows of the relation or alias that an item names. */
    Rows rows(FromItem.Named item) {
        return Problems.locating(item.position(), () -> expander.rows(item, table(item)));
    }

    Table table(FromItem.Named item) {
        List<String> parts = item.name();
        if (parts.size() > 2) {
            throw Problems.invalid(item.position(), "too many dotted names: " + String.join(".", parts))
                    .withHint("A query reads a relation as name or schema.name, without its source.");
        }
        QualifiedName name = new QualifiedName(
                parts.size() == 1 ? QualifiedName.DEFAULT_SCHEMA : parts.get(0), parts.get(parts.size() - 1));
        Optional<FreshetException> refusal = names.refusal(name);
        if (refusal.isPresent()) {
            throw refusal.get().at(item.position());
        }
        Table table = names.find(name).orElseThrow(() -> {
            FreshetException unknown =
                    Problems.at(item.position(), ErrorCode.UNKNOWN_NAME, "relation \"" + name + "\" does not exist");
            return Suggestions.suggest(unknown, name.name(), names.all(), QualifiedName::name, Quoting::name);
        });
        named.add(table);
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
        return named.stream()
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

    /** Counts what makes a plan large. A common table counts wherever it is copied. */
    void countOperator(int position) {
        if (++operators > MAX_OPERATORS) {
            throw Problems.at(
                            position,
                            ErrorCode.TOO_LARGE,
                            "a query may have at most " + MAX_OPERATORS
                                    + " relations, subqueries, set operations and windows")
                    .withHint("Make a materialized view of a part of it.");
        }
    }

    /** Counts the columns that a star or a whole row stands for. */
    void countColumns(int columns, int position) {
        expandedColumns += columns;
        if (expandedColumns > MAX_EXPANDED_COLUMNS) {
            throw Problems.at(
                    position, ErrorCode.TOO_LARGE, "the statement's stars and whole rows stand for too many columns");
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
