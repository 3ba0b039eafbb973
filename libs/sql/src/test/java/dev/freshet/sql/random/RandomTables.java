package dev.freshet.sql.random;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A few small tables with NULLs and duplicates, random indexes and row estimates, and random changes to them. */
public final class RandomTables implements Names {
    /** The columns of each table. Only the first, {@code keyed}, has a primary key, which is c0. */
    static final Map<String, List<Sort>> SORTS = new TreeMap<>(Map.of(
            "keyed", List.of(Sort.INTEGER, Sort.INTEGER, Sort.TEXT, Sort.NUMERIC),
            "pairs", List.of(Sort.INTEGER, Sort.INTEGER),
            "things", List.of(Sort.INTEGER, Sort.INTEGER, Sort.TEXT, Sort.BOOLEAN, Sort.ARRAY)));

    private final Dice dice;
    private final List<Table> tables = new ArrayList<>();

    public RandomTables(long seed) {
        dice = new Dice(seed);
        SORTS.forEach((name, sorts) -> {
            List<Integer> positions = IntStream.range(0, sorts.size()).boxed().toList();
            List<Field> columns = positions.stream()
                    .map(index -> new Field("c" + index, type(sorts.get(index), name.equals("things") && index == 1)))
                    .toList();
            boolean keyed = tables.isEmpty();
            List<Integer> key = keyed ? List.of(0) : List.of();
            List<List<Integer>> indexes = dice
                    .several(
                            0,
                            4,
                            () -> dice.of(
                                    List.of(0),
                                    List.of(1),
                                    List.of(1, 0),
                                    dice.shuffled(positions).subList(0, 2)))
                    .stream()
                    .distinct()
                    .filter(index -> !index.equals(key))
                    .toList();
            tables.add(new Table(
                    tables.size() + 1,
                    new QualifiedName("public", name),
                    columns,
                    key,
                    keyed,
                    indexes,
                    dice.of(5, 1_000, 1_000_000)));
        });
    }

    public List<Table> tables() {
        return tables;
    }

    /** Statements that replace all rows. */
    public String load() {
        return SORTS.keySet().stream()
                .map(name -> "TRUNCATE " + name + "; " + insert(name, 4, 7))
                .collect(Collectors.joining("; "));
    }

    /** Statements that change some of the tables. */
    public String change() {
        return String.join("; ", dice.several(1, 5, () -> change(dice.any(List.copyOf(SORTS.keySet())))));
    }

    @Override
    public Optional<Table> find(QualifiedName name) {
        return tables.stream().filter(table -> table.name().equals(name)).findAny();
    }

    @Override
    public List<QualifiedName> all() {
        return tables.stream().map(Table::name).toList();
    }

    private String change(String name) {
        List<Sort> sorts = SORTS.get(name);
        int column = 1 + dice.below(sorts.size() - 1);
        String some = " WHERE c" + dice.below(2) + " IS NOT DISTINCT FROM " + Sort.INTEGER.literal(dice);
        return switch (dice.below(8)) {
            case 0, 1, 2 -> insert(name, 1, 3);
            case 3, 4 ->
                "UPDATE " + name + " SET c" + column + " = " + sorts.get(column).literal(dice) + some;
            case 5 -> "DELETE FROM " + name + " WHERE ctid = (SELECT min(ctid) FROM " + name + ")";
            default -> "DELETE FROM " + name + (dice.oneIn(6) ? "" : some);
        };
    }

    private String insert(String name, int least, int most) {
        List<String> rows = new ArrayList<>(dice.several(least, most, () -> {
            List<String> values = new ArrayList<>(
                    SORTS.get(name).stream().map(sort -> sort.literal(dice)).toList());
            if (name.equals("keyed")) {
                values.set(0, Integer.toString(dice.below(7)));
            }
            return "(" + String.join(", ", values) + ")";
        }));
        if (dice.oneIn(2)) {
            rows.add(rows.get(0));
        }
        return "INSERT INTO " + name + " VALUES " + String.join(", ", rows) + " ON CONFLICT DO NOTHING";
    }

    private static Type type(Sort sort, boolean wide) {
        return switch (sort) {
            case INTEGER -> wide ? Type.BIGINT : Type.INTEGER;
            case NUMERIC -> Type.numeric(8, 2);
            case TEXT -> Type.TEXT;
            case BOOLEAN -> Type.BOOLEAN;
            case ARRAY -> Type.arrayOf(Type.INTEGER);
        };
    }
}
