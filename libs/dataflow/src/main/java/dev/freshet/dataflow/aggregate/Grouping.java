package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The shape of one reduction's state rows. */
final class Grouping {
    final List<Type> inputTypes;

    private final List<Integer> groupColumns;
    private final List<Accumulation> accumulations;
    private final List<Extreme> extremes;
    private final List<ValueOrder> extremeOrders;
    private final List<Type> keyTypes;
    private final RowOrder stateOrder;

    Grouping(Plan.Reduce plan) {
        inputTypes = plan.input().types();
        groupColumns = plan.groupColumns();
        List<Accumulation> wanted = plan.aggregates().stream()
                .flatMap(aggregate -> Stream.ofNullable(Accumulation.of(aggregate)))
                .distinct()
                .toList();
        accumulations = wanted.stream()
                .filter(one -> wanted.stream().noneMatch(other -> !other.equals(one) && other.covers(one)))
                .toList();
        extremes = plan.aggregates().stream()
                .flatMap(aggregate -> Stream.ofNullable(Extreme.of(aggregate)))
                .distinct()
                .toList();
        extremeOrders = extremes.stream()
                .map(extreme -> ValueOrder.of(inputTypes.get(extreme.column())))
                .toList();
        keyTypes = groupColumns.stream().map(inputTypes::get).toList();
        List<Type> stateTypes = new ArrayList<>(keyTypes);
        stateTypes.add(Type.BYTEA);
        extremes.forEach(extreme -> stateTypes.add(inputTypes.get(extreme.column())));
        stateOrder = RowOrder.of(
                stateTypes, IntStream.range(0, keyTypes.size()).boxed().toList());
    }

    /** The input's columns that make the key. */
    List<Integer> groupColumns() {
        return groupColumns;
    }

    /** Some of the input's columns, and then those of the key. */
    List<Integer> beforeKey(List<Integer> columns) {
        return Stream.concat(columns.stream(), groupColumns.stream()).toList();
    }

    /** Groups rows of some of the input's columns and then the key, by all those columns. */
    Plan.Reduce byValues(List<Integer> columns, List<Aggregate> aggregates) {
        List<Type> types = typesBeforeKey(columns);
        return new Plan.Reduce(
                new Plan.Constant(types, List.of()),
                IntStream.range(0, types.size()).boxed().toList(),
                aggregates);
    }

    List<Type> typesBeforeKey(List<Integer> columns) {
        return beforeKey(columns).stream().map(inputTypes::get).toList();
    }

    /** Ascending on the key, in rows where it follows so many columns, and then on further keys. */
    List<SortKey> byKeyAfter(int columnCount, SortKey... further) {
        return Stream.concat(
                        IntStream.range(columnCount, columnCount + keyTypes.size())
                                .mapToObj(SortKey::ascending),
                        Stream.of(further))
                .toList();
    }

    List<Type> keyTypes() {
        return keyTypes;
    }

    /** State rows, by their key. */
    RowOrder stateOrder() {
        return stateOrder;
    }

    List<Accumulation> accumulations() {
        return accumulations;
    }

    /** Which of the {@link #accumulations()} an aggregate reads; negative if none. */
    int accumulationOf(Aggregate aggregate) {
        Accumulation wanted = Accumulation.of(aggregate);
        return IntStream.range(0, accumulations.size())
                .filter(index -> wanted != null && accumulations.get(index).covers(wanted))
                .findFirst()
                .orElse(-1);
    }

    List<Extreme> extremes() {
        return extremes;
    }

    /** Where a state row holds the value of one of the {@link #extremes()}. */
    int extremeColumn(int index) {
        return keyTypes.size() + 1 + index;
    }

    /** How the values of one of the {@link #extremes()} compare. */
    ValueOrder extremeOrder(int index) {
        return extremeOrders.get(index);
    }

    Accumulator newAccumulator(int index) {
        return accumulations.get(index).newAccumulator(inputTypes);
    }

    Extremes newExtremes(int index) {
        Extreme extreme = extremes.get(index);
        return new Extremes(inputTypes.get(extreme.column()), extremeOrders.get(index), extreme.greatest());
    }
}
