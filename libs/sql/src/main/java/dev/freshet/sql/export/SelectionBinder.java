package dev.freshet.sql.export;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Selection;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.SqlText;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.bind.RowBinder;
import dev.freshet.sql.bind.Suggestions;
import dev.freshet.sql.parse.RowTerms;
import dev.freshet.sql.render.Quoting;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a new subsource's select list and condition to its upstream table. */
public final class SelectionBinder {
    /**
     * The parts of a subsource that its query decides.
     *
     * @param read the columns that it shows, and then the selection's operands
     * @param notices about what a star left out
     */
    public record Bound(
            List<Field> columns,
            List<UpstreamColumn> read,
            List<Integer> key,
            Selection selection,
            List<String> notices) {}

    private final UpstreamTable table;
    private final RowBinder binder;
    private final List<Field> columns = new ArrayList<>();
    private final Map<Integer, UpstreamColumn> shown = new LinkedHashMap<>();
    private final Map<Integer, String> formulas = new HashMap<>();
    private final Set<UpstreamColumn> operands = new LinkedHashSet<>();
    private final List<String> notices = new ArrayList<>();

    private SelectionBinder(UpstreamTable table) {
        this.table = table;
        binder = new RowBinder(table.name(), fields(table.readable()));
    }

    public static Bound bind(UpstreamTable table, List<ColumnExport> items, @Nullable SqlText where) {
        SelectionBinder binder = new SelectionBinder(table);
        items.forEach(binder::add);
        return binder.finish(where == null ? null : binder.filter(RowTerms.parse(where)));
    }

    /** The columns of {@code RETURNS}. A type that is not built in must be that of a selected column, which defines it. */
    public static List<Field> bindReturns(List<Field> returns, List<Field> selected) {
        return Field.retyped(
                returns,
                written -> written.kind() != Kind.OTHER
                        ? written
                        : selected.stream()
                                .map(column -> column.type().scalar())
                                .filter(type -> unqualified(type).equals(unqualified(written)))
                                .findFirst()
                                .orElseThrow(() -> new FreshetException(
                                                ErrorCode.UNKNOWN_NAME, "RETURNS names the unknown type " + written)
                                        .withHint("Use a built-in type, or the type of a selected column.")));
    }

    private static String unqualified(Type type) {
        return spelling(type).replace("\"", "").replaceFirst("^" + QualifiedName.DEFAULT_SCHEMA + "\\.", "");
    }

    private void add(ColumnExport item) {
        if (item.equals(ColumnExport.STAR)) {
            table.readable()
                    .forEach(column -> obstacle(column)
                            .ifPresentOrElse(
                                    why -> notices.add("Left out of " + table.qualifiedName() + ": " + why + "."),
                                    () -> show(column, column.name(), column.type())));
            return;
        }
        RowTerms text = RowTerms.parse(item.value());
        Term term = text.term();
        List<UpstreamColumn> read = columnsOf(text);
        String name = Objects.requireNonNullElseGet(item.alias(), () -> binder.nameOf(term));
        Term bare = term instanceof Term.Cast cast ? cast.operand() : term;
        Optional<Type> direct =
                bare instanceof Term.ColumnName ? directType(read.get(0).type(), term) : Optional.empty();
        if (direct.isPresent()) {
            binder.value(bare);
            show(read.get(0), name, direct.get());
        } else {
            formulas.put(columns.size(), text.respelled(Quoting::identifier));
            operands.addAll(read);
            addColumn(name, binder.value(term).type());
        }
    }

    private String filter(RowTerms text) {
        operands.addAll(columnsOf(text));
        binder.condition(text.term());
        return text.respelled(Quoting::identifier);
    }

    private Bound finish(@Nullable String filter) {
        Selection selection = new Selection(fields(operands), formulas, filter);
        // A cast to an enum binds only beside a column of that type, which must then be among those that are kept.
        RowBinder pinned = new RowBinder(table.name(), selection.operands());
        formulas.values()
                .forEach(sql -> pinned.value(RowTerms.parse(SqlText.of(sql)).term()));
        if (filter != null) {
            pinned.condition(RowTerms.parse(SqlText.of(filter)).term());
        }
        List<Integer> key = table.key().stream()
                .map(table.columns()::get)
                .flatMap(column -> shown.keySet().stream()
                        .filter(index -> column.equals(shown.get(index)))
                        .limit(1))
                .toList();
        return new Bound(
                columns,
                Stream.concat(shown.values().stream(), operands.stream()).toList(),
                key.size() == table.key().size() ? key : List.of(),
                selection,
                notices);
    }

    private void show(UpstreamColumn column, String name, Type type) {
        shown.put(columns.size(), column);
        addColumn(name, type);
    }

    private void addColumn(String name, Type type) {
        if (columns.stream().anyMatch(column -> column.name().equals(name))) {
            throw new FreshetException(ErrorCode.INVALID_STATEMENT, "column \"" + name + "\" specified more than once")
                    .withHint("Rename one of them with AS.");
        }
        columns.add(new Field(name, type));
    }

    private List<UpstreamColumn> columnsOf(RowTerms text) {
        return text.columns().stream().map(this::column).toList();
    }

    private UpstreamColumn column(Term.ColumnName name) {
        UpstreamColumn found = table.readable().stream()
                .filter(column -> column.name().equals(name.name()))
                .findAny()
                .orElseThrow(() -> Suggestions.suggest(
                        new FreshetException(
                                        ErrorCode.UNKNOWN_NAME,
                                        "column \"" + name.name() + "\" does not exist in upstream table \""
                                                + table.qualifiedName() + "\"")
                                .at(name.position()),
                        name.name(),
                        table.readable().stream().map(UpstreamColumn::name).toList(),
                        Function.identity(),
                        Quoting::identifier));
        obstacle(found).ifPresent(why -> {
            throw new FreshetException(ErrorCode.UNSUPPORTED, why)
                    .withHint("Leave it out, or write your own expression over the columns that it comes from.")
                    .at(name.position());
        });
        return found;
    }

    private Optional<String> obstacle(UpstreamColumn column) {
        return table.findGenerated(column.id()).flatMap(Generation::obstacle);
    }

    /** The type as which a column's text can be read at once, for a term that is the column with at most one cast. */
    private static Optional<Type> directType(Type upstream, Term term) {
        // The parser knows an upstream's own types by name alone.
        if (!(term instanceof Term.Cast cast) || spelling(cast.type()).equals(spelling(upstream))) {
            return Optional.of(upstream);
        }
        if (TextCasts.agree(upstream, cast.type())) {
            return Optional.of(cast.type());
        }
        if (upstream.scalar().kind() == Kind.OTHER) {
            throw new FreshetException(
                            ErrorCode.UNSUPPORTED,
                            "casting from " + upstream + " to " + cast.type() + " is not supported in a subsource")
                    .withHint("Keep the upstream's type here.")
                    .at(cast.position());
        }
        return Optional.empty();
    }

    /** Case counts only within quotes: PostGIS prints {@code geometry(Point)}, which parses in lower case. */
    private static String spelling(Type type) {
        String[] parts = type.toString().split("\"", -1);
        for (int unquoted = 0; unquoted < parts.length; unquoted += 2) {
            parts[unquoted] = parts[unquoted].toLowerCase(Locale.ROOT);
        }
        return String.join("\"", parts);
    }

    private static List<Field> fields(Collection<UpstreamColumn> columns) {
        return columns.stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
    }
}
