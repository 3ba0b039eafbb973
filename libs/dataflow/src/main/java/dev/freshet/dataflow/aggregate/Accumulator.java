package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;

/** What count, sum and avg need to know of one column, for each of some groups. */
abstract sealed class Accumulator permits Count, Sum {
    final Tallies tallies = new Tallies();

    /** Adds each value that is not NULL to the group at its position, as often as its diff says. */
    abstract void add(Column values, int[] groups, long[] diffs);

    void write(int group, BytesColumn.Builder out) {
        tallies.write(group, out);
    }

    /** Adds some copies of what {@link #write} wrote. */
    void read(int group, PackedState in, long copies) {
        tallies.read(group, in, copies);
    }

    /** How many of the group's values are not NULL. */
    long count(int group) {
        return tallies.totalCount(group);
    }
}
