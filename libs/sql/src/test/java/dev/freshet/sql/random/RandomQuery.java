package dev.freshet.sql.random;

import dev.freshet.sql.random.RandomFrom.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random query of the {@link RandomTables} that has only one right answer. Each part is built to give columns of the
 * sorts that are wanted, which it names c0, c1 and so on.
 */
public final class RandomQuery {
    /** The query's text, and whether it fixes the order of its rows. */
    public record Text(String sql, boolean ordered) {}

    private final Dice dice;
    private final RandomTerms terms;
    private final RandomFrom from;

    private RandomQuery(long seed) {
        dice = new Dice(seed);
        terms = new RandomTerms(dice, this);
        from = new RandomFrom(dice, this, terms);
    }

    public static Text of(long seed) {
        RandomQuery random = new RandomQuery(seed);
        List<Sort> sorts = random.sorts();
        return random.dice.oneIn(8)
                ? new Text(random.limited(Scope.EMPTY, sorts, random.limit()), true)
                : new Text(random.query(Scope.EMPTY, sorts), false);
    }

    /** The first is an integer, so that any two relations can be joined. */
    List<Sort> sorts() {
        return Stream.concat(Stream.of(Sort.INTEGER), dice.several(0, 3, () -> Sort.any(dice)).stream())
                .toList();
    }

    static List<String> names(List<Sort> sorts) {
        return IntStream.range(0, sorts.size()).mapToObj(index -> "c" + index).toList();
    }

    /** @param scope of no values of its own */
    String query(Scope scope, List<Sort> sorts) {
        if (dice.grows(4)) {
            return switch (dice.below(7)) {
                case 0, 1, 2 ->
                    "(" + query(scope, sorts) + ") " + dice.of("UNION", "UNION", "INTERSECT", "EXCEPT")
                            + dice.of(" (", " ALL (") + query(scope, sorts) + ")";
                case 3, 4 -> with(scope, sorts);
                default -> recursive(scope, sorts);
            };
        }
        return switch (dice.below(16)) {
            case 0, 1, 2, 3 -> grouped(scope, sorts, !dice.oneIn(4));
            case 4, 5 -> windowed(scope, sorts);
            case 6 -> ranked(scope, sorts);
            case 7 -> limited(scope, sorts, limit());
            case 8 -> dice.oneIn(2) ? firstOfEach(scope, sorts) : withTies(scope, sorts);
            case 9 -> dice.oneIn(3) ? values(scope, sorts) : plain(scope, sorts, "DISTINCT ");
            default -> plain(scope, sorts, "");
        };
    }

    String limited(Scope scope, List<Sort> sorts, String limit) {
        return sortable(scope, sorts) + " ORDER BY " + dice.order(dice.shuffled(names(sorts))) + limit;
    }

    /** Without keys it has at most one row. */
    String grouped(Scope scope, List<Sort> sorts, boolean withKeys) {
        Item item = source(scope);
        Scope rows = scope.with(item.columns());
        List<Value> keys = dice.several(withKeys ? 1 : 0, withKeys ? 3 : 0, () -> key(item.columns())).stream()
                .distinct()
                .toList();
        List<Value> visible = new ArrayList<>(keys);
        sorts.forEach(sort -> visible.add(terms.aggregate(rows, sort)));
        String list = String.join(", ", Value.texts(keys));
        String groupBy = withKeys ? " GROUP BY " + list : "";
        if (withKeys && dice.oneIn(3)) {
            groupBy = " GROUP BY "
                    + dice.of(
                            "ROLLUP (" + list + ")",
                            "CUBE (" + list + ")",
                            "GROUPING SETS ((" + list + "), " + dice.any(keys).sql() + dice.of("", ", ()") + ")");
            visible.add(new Value("GROUPING(" + list + ")", Sort.INTEGER, false));
        }
        Scope groups = scope.with(visible);
        // Without keys, only an aggregate that is sure to be written makes the query one of groups.
        String having = dice.oneIn(4) ? " HAVING " + terms.condition(groups) : "";
        List<String> outputs = new ArrayList<>(
                sorts.stream().map(sort -> terms.value(groups, sort)).toList());
        if (!withKeys) {
            outputs.set(0, visible.get(0).sql());
        }
        return select("", outputs) + item.sql() + groupBy + having;
    }

    private Value key(List<Value> columns) {
        Value column = dice.any(columns);
        return column.sort() == Sort.INTEGER && dice.oneIn(5)
                ? new Value("(" + column.sql() + " % 2)", Sort.INTEGER, false)
                : column;
    }

    private String limit() {
        return dice.of(" LIMIT " + dice.below(5), " LIMIT 3 OFFSET " + dice.below(3), " OFFSET 2");
    }

    /** A query that an ORDER BY may follow. */
    private String sortable(Scope scope, List<Sort> sorts) {
        return dice.of(0, 0, 1) == 0
                ? plain(scope, sorts, dice.maybe(5, () -> "DISTINCT "))
                : dice.oneIn(3) ? windowed(scope, sorts) : grouped(scope, sorts, true);
    }

    private String withTies(Scope scope, List<Sort> sorts) {
        return sortable(scope, sorts) + " ORDER BY " + dice.order(List.of(dice.any(names(sorts)))) + " FETCH FIRST "
                + (1 + dice.below(3)) + " ROWS WITH TIES";
    }

    private String firstOfEach(Scope scope, List<Sort> sorts) {
        List<String> order = dice.shuffled(names(sorts));
        return plain(scope, sorts, "DISTINCT ON (" + order.get(0) + ") ") + " ORDER BY " + dice.order(order);
    }

    private String plain(Scope scope, List<Sort> sorts, String distinct) {
        Item item = source(scope);
        return select(distinct, scope.with(item.columns()), sorts) + item.sql();
    }

    private String values(Scope scope, List<Sort> sorts) {
        List<String> rows = dice.several(
                1,
                3,
                () -> sorts.stream().map(sort -> terms.value(scope, sort)).collect(Collectors.joining(", ", "(", ")")));
        return "SELECT * FROM (VALUES " + String.join(", ", rows) + ") " + dice.alias() + "("
                + String.join(", ", names(sorts)) + ")";
    }

    private String windowed(Scope scope, List<Sort> sorts) {
        Item item = source(scope);
        Scope rows = scope.with(item.columns());
        RandomWindows windows = new RandomWindows(dice, terms, rows);
        return select(
                        "",
                        sorts.stream()
                                .map(sort -> dice.oneIn(3)
                                        ? terms.value(rows, sort)
                                        : windows.call(sort).sql())
                                .toList())
                + item.sql();
    }

    private String ranked(Scope scope, List<Sort> sorts) {
        Item item = source(scope);
        List<String> outputs = new ArrayList<>(Value.texts(item.columns()));
        outputs.add(new RandomWindows(dice, terms, scope.with(item.columns())).rank());
        String alias = dice.alias();
        List<Value> columns = Value.columns(
                alias,
                Stream.concat(item.columns().stream().map(Value::sort), Stream.of(Sort.INTEGER))
                        .toList());
        return select("", scope.with(columns), sorts) + " FROM (" + select("", outputs) + item.sql() + ") " + alias
                + " WHERE " + columns.get(columns.size() - 1).sql() + dice.of(" <= ", " < ", " = ")
                + (1 + dice.below(3));
    }

    private String with(Scope scope, List<Sort> sorts) {
        String name = dice.alias();
        List<Sort> columns = sorts();
        return "WITH " + name + " AS " + dice.of("", "", "MATERIALIZED ") + "(" + query(scope, columns) + ") "
                + body(scope.naming(name, columns), sorts);
    }

    /** It ends because its values are few or, with UNION ALL, because c1 counts the rounds. */
    private String recursive(Scope scope, List<Sort> sorts) {
        String name = dice.alias();
        String alias = dice.alias();
        List<Sort> pair = List.of(Sort.INTEGER, Sort.INTEGER);
        boolean all = dice.oneIn(3);
        Item previous = new Item(name + " " + alias, Value.columns(alias, pair));
        Item edges = dice.grows(3) ? from.derived(scope) : from.relation(scope);
        Item joined = dice.oneIn(5)
                ? previous
                : previous.beside(
                        edges,
                        previous.sql() + dice.of(" JOIN ", " JOIN ", " LEFT JOIN ") + edges.sql() + " ON "
                                + terms.link(previous.columns(), edges.columns(), all));
        Scope rows = scope.with(joined.columns());
        Supplier<String> small = () -> "(" + terms.value(rows, Sort.INTEGER) + " % 5)::integer";
        String base = "SELECT c0::integer, " + (all ? "0" : "c1::integer") + " AS c1 FROM (" + query(scope, pair) + ") "
                + dice.alias();
        String step = "SELECT " + small.get() + ", " + (all ? alias + ".c1 + 1" : small.get()) + " FROM " + joined.sql()
                + " WHERE " + (all ? alias + ".c1 < 2" : "true") + dice.maybe(3, () -> " AND " + terms.condition(rows));
        return "WITH RECURSIVE " + name + " AS (" + base + (all ? " UNION ALL " : " UNION ") + step + ") "
                + body(scope.naming(name, pair), sorts);
    }

    /** A query that may follow a WITH clause, and so does not start with one. */
    private String body(Scope scope, List<Sort> sorts) {
        String query = query(scope, sorts);
        return query.startsWith("WITH") ? "SELECT * FROM (" + query + ") " + dice.alias() : query;
    }

    /** The FROM and WHERE clauses. A subquery is usually correlated there. */
    private Item source(Scope scope) {
        Item item = from.item(scope);
        List<String> conditions = new ArrayList<>();
        if (dice.grows(10)) {
            Item other = from.item(scope);
            conditions.add(terms.link(item.columns(), other.columns(), false));
            item = item.beside(other, item.sql() + ", " + other.sql());
        }
        if (!scope.outer().isEmpty() && !dice.oneIn(3)) {
            conditions.add(terms.link(item.columns(), scope.outer(), false));
        }
        if (dice.oneIn(conditions.isEmpty() ? 2 : 4)) {
            conditions.add(terms.condition(scope.with(item.columns())));
        }
        return new Item(
                " FROM " + item.sql() + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)),
                item.columns());
    }

    private String select(String distinct, Scope scope, List<Sort> sorts) {
        return select(
                distinct, sorts.stream().map(sort -> terms.value(scope, sort)).toList());
    }

    private static String select(String distinct, List<String> outputs) {
        return IntStream.range(0, outputs.size())
                .mapToObj(index -> outputs.get(index) + " AS c" + index)
                .collect(Collectors.joining(", ", "SELECT " + distinct, ""));
    }
}
