package dev.freshet.columns.sort;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A total order on rows: SQL's order on the key columns, then the exact order on all columns from the left, so that
 * only identical rows tie. The key may be empty, and so may the row.
 */
public final class RowOrder {
    private static final int MAX_LEADS = 4;

    private final List<Type> types;
    private final List<SortKey> sortKeys;
    private final List<Integer> key;
    /** The key's terms, then those that break ties. */
    final Term[] terms;

    private RowOrder(List<Type> types, List<SortKey> sortKeys) {
        this.types = List.copyOf(types);
        this.sortKeys = List.copyOf(sortKeys);
        List<Term> all = new ArrayList<>();
        List<Integer> columns = new ArrayList<>();
        boolean[] decided = new boolean[types.size()];
        for (SortKey sortKey : sortKeys) {
            Term term = Term.sql(sortKey, types.get(sortKey.column()));
            decided[term.column] = term.equalMeansIdentical();
            all.add(term);
            columns.add(term.column);
        }
        for (int column = 0; column < decided.length; column++) {
            if (!decided[column]) {
                all.add(Term.exact(column, types.get(column)));
            }
        }
        this.key = List.copyOf(columns);
        this.terms = all.toArray(new Term[0]);
    }

    /** Ascending on the columns of {@code key}, with NULLs last. */
    public static RowOrder of(List<Type> types, List<Integer> key) {
        return new RowOrder(types, key.stream().map(SortKey::ascending).toList());
    }

    public static RowOrder ofSortKeys(List<Type> types, List<SortKey> sortKeys) {
        return new RowOrder(types, sortKeys);
    }

    /** Ascending on the columns that make groups, and within each group by some keys. */
    public static RowOrder ofGroups(List<Type> types, List<Integer> groupColumns, List<SortKey> withinGroup) {
        List<SortKey> sortKeys = new ArrayList<>();
        groupColumns.forEach(column -> sortKeys.add(SortKey.ascending(column)));
        sortKeys.addAll(withinGroup);
        return new RowOrder(types, sortKeys);
    }

    public List<Type> types() {
        return types;
    }

    /** The key's columns, most significant first. */
    public List<Integer> key() {
        return key;
    }

    public List<SortKey> sortKeys() {
        return sortKeys;
    }

    /** Zero only for identical rows. */
    public int compare(Batch left, int leftRow, Batch right, int rightRow) {
        return compareTerms(0, terms.length, left, leftRow, right, rightRow);
    }

    /** Compares two rows on the first {@code keyLength} columns of the key. NULL equals NULL. */
    public int compareKeys(int keyLength, Batch left, int leftRow, Batch right, int rightRow) {
        return compareTerms(0, keyLength, left, leftRow, right, rightRow);
    }

    /**
     * Compares a row with a probe. NULL equals NULL.
     *
     * @param probes holds one column for each of the first few columns of the key, in the key's order
     */
    public int compareToProbe(Batch rows, int row, Batch probes, int probe) {
        return compareToProbe(probes.width(), rows, row, probes, probe);
    }

    int compareToProbe(int termCount, Batch rows, int row, Batch probes, int probe) {
        for (int index = 0; index < termCount; index++) {
            Term term = terms[index];
            int order = term.compare(rows.column(term.column), row, probes.column(index), probe);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** The positions of a batch's rows, in this order. */
    public int[] sort(Batch batch) {
        return Sorter.sort(this, terms.length, batch).rows();
    }

    /** The positions of a batch's rows, by key alone. Rows with equal keys keep their order. */
    public int[] sortByKey(Batch batch) {
        return Sorter.sort(this, key.size(), batch).rows();
    }

    /** Whether it has a key, of longs and bytes that are equal only if they are identical. */
    boolean hasPlainKey() {
        return !key.isEmpty()
                && IntStream.range(0, key.size())
                        .allMatch(index -> terms[index].isExact()
                                || types.get(key.get(index)).equals(Type.NUMERAL));
    }

    /** The values of the first few terms in some rows, as far as they order them as plain longs. Most keys begin with such columns. */
    long[][] leads(Batch rows) {
        long[][] leads = new long[Math.min(terms.length, MAX_LEADS)][];
        for (int index = 0; index < leads.length; index++) {
            long[] values = terms[index].plainLongs(rows.column(terms[index].column));
            if (values == null) {
                return Arrays.copyOf(leads, index);
            }
            leads[index] = values;
        }
        return leads;
    }

    /** As {@link #compare}, given each batch's {@link #leads}, which settle most comparisons at less cost. */
    int compare(Batch left, long[][] leftLeads, int leftRow, Batch right, long[][] rightLeads, int rightRow) {
        return compareTerms(0, terms.length, left, leftLeads, leftRow, right, rightLeads, rightRow);
    }

    int compareTerms(
            int fromTerm,
            int toTerm,
            Batch left,
            long[][] leftLeads,
            int leftRow,
            Batch right,
            long[][] rightLeads,
            int rightRow) {
        int index = fromTerm;
        for (int plain = Math.min(toTerm, Math.min(leftLeads.length, rightLeads.length)); index < plain; index++) {
            long one = leftLeads[index][leftRow];
            long other = rightLeads[index][rightRow];
            if (one != other) {
                return one < other ? -1 : 1;
            }
        }
        return compareTerms(index, toTerm, left, leftRow, right, rightRow);
    }

    int compareTerms(int fromTerm, int toTerm, Batch left, int leftRow, Batch right, int rightRow) {
        for (int index = fromTerm; index < toTerm; index++) {
            Term term = terms[index];
            int order = term.compare(left.column(term.column), leftRow, right.column(term.column), rightRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** Refuses a run of another order. */
    public void check(Run run) {
        if (!equals(run.order())) {
            throw new IllegalArgumentException("a run of " + run.order() + " where " + this + " is needed");
        }
    }

    void checkWidth(Batch batch) {
        if (batch.width() != types.size()) {
            throw new IllegalArgumentException("a batch of " + batch.width() + " columns for " + this);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof RowOrder that && types.equals(that.types) && sortKeys.equals(that.sortKeys));
    }

    @Override
    public int hashCode() {
        return 31 * types.hashCode() + sortKeys.hashCode();
    }

    @Override
    public String toString() {
        return types + " by " + key;
    }
}
