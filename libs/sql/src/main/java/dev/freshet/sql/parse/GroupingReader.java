package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.parse.SqlParser.GroupExpressionContext;
import dev.freshet.sql.parse.SqlParser.GroupItemContext;
import dev.freshet.sql.parse.SqlParser.GroupingSetsContext;
import dev.freshet.sql.parse.SqlParser.SelectContext;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.ParseTree;

/** Reads GROUP BY, and spells out the grouping sets that it stands for. */
final class GroupingReader {
    /** PostgreSQL's own limit. */
    private static final int MAX_SETS = 4_096;

    private static final int MAX_KEYS_OF_ALL_SETS = 100_000;

    private final Depth depth;
    private final TermReader terms;

    GroupingReader(Depth depth, TermReader terms) {
        this.depth = depth;
        this.terms = terms;
    }

    Select.Grouping read(SelectContext tree) {
        List<Term> common = new ArrayList<>();
        List<List<Term>> sets = List.of(List.of());
        for (GroupItemContext item : tree.groupItem()) {
            List<List<Term>> choices = sets(item);
            if (choices.size() == 1) {
                common.addAll(choices.get(0));
            } else {
                sets = product(sets, choices, item);
            }
        }
        return new Select.Grouping(
                tree.GROUP() != null || tree.having != null,
                product(List.of(common), sets, tree),
                tree.quantifier() != null && tree.quantifier().DISTINCT() != null,
                terms.optional(tree.having));
    }

    private List<List<Term>> sets(GroupItemContext tree) {
        if (tree instanceof GroupExpressionContext key) {
            return List.of(TermReader.flattened(List.of(terms.visit(key.expression()))));
        }
        if (!(tree instanceof GroupingSetsContext several)) {
            return List.of(List.of());
        }
        if (several.SETS() != null) {
            List<List<Term>> sets = new ArrayList<>();
            long keys = 0;
            for (GroupItemContext item : several.groupItem()) {
                List<List<Term>> more = depth.within(item, () -> sets(item));
                sets.addAll(more);
                keys += keyCount(more);
                checkSize(sets.size(), keys, tree);
            }
            return sets;
        }
        List<List<Term>> sets = new ArrayList<>(List.of(List.of()));
        for (Term term : terms.list(several.expressions())) {
            List<Term> unit = TermReader.flattened(List.of(term));
            if (several.CUBE() != null) {
                sets = product(sets, List.of(unit, List.of()), tree);
            } else {
                sets.addAll(0, product(List.of(sets.get(0)), List.of(unit), tree));
                checkSize(sets.size(), keyCount(sets), tree);
            }
        }
        return sets;
    }

    /** Each of the first sets together with each of the second. */
    private static List<List<Term>> product(List<List<Term>> first, List<List<Term>> second, ParseTree where) {
        checkSize(
                (long) first.size() * second.size(),
                keyCount(first) * second.size() + keyCount(second) * first.size(),
                where);
        List<List<Term>> sets = new ArrayList<>();
        for (List<Term> one : first) {
            for (List<Term> other : second) {
                sets.add(Stream.concat(one.stream(), other.stream()).toList());
            }
        }
        return sets;
    }

    private static long keyCount(List<List<Term>> sets) {
        return sets.stream().mapToLong(List::size).sum();
    }

    private static void checkSize(long sets, long keys, ParseTree where) {
        if (sets > MAX_SETS || keys > MAX_KEYS_OF_ALL_SETS) {
            throw new FreshetException(
                            ErrorCode.TOO_LARGE,
                            "too many grouping sets present (maximum " + MAX_SETS + ", with " + MAX_KEYS_OF_ALL_SETS
                                    + " keys in all)")
                    .at(position(where));
        }
    }
}
