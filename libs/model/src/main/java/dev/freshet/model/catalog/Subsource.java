package dev.freshet.model.catalog;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One export of an upstream table, with pinned columns.
 *
 * @param upstreamColumns the ids of all that it reads: first one for each selected column that has no formula, whose text is cast
 *     to that column, and then one for each of the selection's operands
 * @param lookupKey the columns that show the upstream key, by which the rows of each range are sorted; there may be none
 * @param keyIsPrimary whether the key was the upstream's, with no cast that could make two values one. It is pinned, as
 *     views that group by the key must stay valid whatever upstream does
 * @param broken what upstream has lost that this reads, as a message; null while it can be fed. A broken subsource
 *     keeps the mirror that last fed it
 */
public record Subsource(
        long id,
        QualifiedName name,
        long sourceId,
        long mirrorId,
        List<Field> columns,
        List<String> upstreamColumns,
        List<Integer> lookupKey,
        boolean keyIsPrimary,
        Selection selection,
        @Nullable PluginCall plugin,
        SubsourceOptions options,
        Retention retain,
        @Nullable String broken)
        implements Relation {
    public Subsource {
        columns = List.copyOf(columns);
        upstreamColumns = List.copyOf(upstreamColumns);
        lookupKey = List.copyOf(lookupKey);
    }

    public Subsource(
            long id,
            QualifiedName name,
            long sourceId,
            long mirrorId,
            List<Field> columns,
            List<String> upstreamColumns,
            List<Integer> key) {
        this(
                id,
                name,
                sourceId,
                mirrorId,
                columns,
                upstreamColumns,
                key,
                !key.isEmpty(),
                Selection.PLAIN,
                null,
                SubsourceOptions.DEFAULT,
                Retention.DEFAULT,
                null);
    }

    /** The same subsource, whole, computed from these columns of another mirror. */
    public Subsource movedTo(long mirror, List<String> columnIds) {
        return new Subsource(
                id,
                name,
                sourceId,
                mirror,
                columns,
                columnIds,
                lookupKey,
                keyIsPrimary,
                selection,
                plugin,
                options,
                retain,
                null);
    }

    /** The same definition as another object, on a mirror of the same columns. */
    public Subsource twin(long twinId, long mirror) {
        return copy(twinId, name, mirror, options, retain);
    }

    /** The next generation of the same definition, on the same mirror. */
    public Subsource successor(long nextId, SubsourceOptions nextOptions) {
        return copy(nextId, name, mirrorId, nextOptions, retain);
    }

    @Override
    public Subsource renamed(QualifiedName to) {
        return copy(id, to, mirrorId, options, retain);
    }

    @Override
    public Subsource retaining(Retention next) {
        return copy(id, name, mirrorId, options, next);
    }

    private Subsource copy(
            long nextId, QualifiedName nextName, long mirror, SubsourceOptions nextOptions, Retention nextRetain) {
        return new Subsource(
                nextId,
                nextName,
                sourceId,
                mirror,
                columns,
                upstreamColumns,
                lookupKey,
                keyIsPrimary,
                selection,
                plugin,
                nextOptions,
                nextRetain,
                broken);
    }

    public Subsource brokenBy(String loss) {
        return new Subsource(
                id,
                name,
                sourceId,
                mirrorId,
                columns,
                upstreamColumns,
                lookupKey,
                keyIsPrimary,
                selection,
                plugin,
                options,
                retain,
                loss);
    }

    /** The select list: the plugin's input, or without one the subsource's own columns. */
    public List<Field> selected() {
        return plugin == null ? columns : plugin.input();
    }

    /** The id of the upstream column that a selected column shows, unless it has a formula. */
    public Optional<String> shownColumn(int column) {
        Set<Integer> computed = selection.formulas().keySet();
        int before = (int) computed.stream().filter(index -> index < column).count();
        return computed.contains(column) ? Optional.empty() : Optional.of(upstreamColumns.get(column - before));
    }

    /** The pinned type of each of {@link #upstreamColumns}. */
    public List<Type> inputTypes() {
        Stream<Field> shown = IntStream.range(0, selected().size())
                .filter(column -> !selection.formulas().containsKey(column))
                .mapToObj(selected()::get);
        return Stream.concat(shown, selection.operands().stream())
                .map(Field::type)
                .toList();
    }

    @Override
    public Subsource retyped(UnaryOperator<Type> scalar) {
        Selection retyped =
                new Selection(Field.retyped(selection.operands(), scalar), selection.formulas(), selection.filter());
        return new Subsource(
                id,
                name,
                sourceId,
                mirrorId,
                Field.retyped(columns, scalar),
                upstreamColumns,
                lookupKey,
                keyIsPrimary,
                retyped,
                plugin == null
                        ? null
                        : new PluginCall(plugin.plugin(), plugin.parameters(), Field.retyped(plugin.input(), scalar)),
                options,
                retain,
                broken);
    }

    /** The ids of the selection's operands. */
    public List<String> operandColumns() {
        return upstreamColumns.subList(
                upstreamColumns.size() - selection.operands().size(), upstreamColumns.size());
    }

    @Override
    public List<Long> dependencies() {
        return List.of(sourceId, mirrorId);
    }

    @Override
    public List<HiddenColumn> hidden() {
        List<HiddenColumn> hidden = new ArrayList<>(List.of(HiddenColumn.KEYSPACE_ID));
        if (options.partitions() > 1) {
            hidden.add(HiddenColumn.RANGE);
        }
        if (plugin != null) {
            hidden.add(HiddenColumn.ORIGIN);
        }
        return List.copyOf(hidden);
    }

    /** Where a stored row has one of its {@link #hidden} columns. */
    public int position(HiddenColumn column) {
        return columns.size() + hidden().indexOf(column);
    }

    /** The range, if there are several, and then the lookup key. */
    @Override
    public List<Integer> key() {
        return options.partitions() == 1
                ? lookupKey
                : Stream.concat(Stream.of(position(HiddenColumn.RANGE)), lookupKey.stream())
                        .toList();
    }

    public Partitioning partitioning() {
        String name = options.partitionBy();
        int column =
                name == null ? -1 : columns.stream().map(Field::name).toList().indexOf(name);
        return new Partitioning(options.partitions(), column, plugin != null && column >= 0);
    }
}
