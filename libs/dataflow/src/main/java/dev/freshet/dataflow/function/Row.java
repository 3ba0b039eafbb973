package dev.freshet.dataflow.function;

import dev.freshet.columns.value.Excerpt;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.util.Arrays;

/** A kernel's arguments at one row. It moves from row to row, so nothing may keep it. */
final class Row {
    private final Column[] arguments;
    private int position;

    Row(Column[] arguments) {
        this.arguments = arguments;
    }

    void moveTo(int row) {
        position = row;
    }

    int argumentCount() {
        return arguments.length;
    }

    Column column(int argument) {
        return arguments[argument];
    }

    /** Where the argument's column keeps this row's value. */
    int index(int argument) {
        return position & Kernel.rowMask(arguments[argument]);
    }

    boolean isNull(int argument) {
        return arguments[argument].isNull(index(argument));
    }

    long getLong(int argument) {
        return ((LongColumn) arguments[argument]).get(index(argument));
    }

    double getDouble(int argument) {
        return ((LongColumn) arguments[argument]).getDouble(index(argument));
    }

    Interval interval(int argument) {
        return Interval.read(arguments[argument], index(argument));
    }

    /** The array that holds the value, from {@link #start} to {@link #end}. */
    byte[] bytes(int argument) {
        return ((BytesColumn) arguments[argument]).bytes();
    }

    int start(int argument) {
        return ((BytesColumn) arguments[argument]).start(index(argument));
    }

    int end(int argument) {
        return ((BytesColumn) arguments[argument]).end(index(argument));
    }

    int length(int argument) {
        return end(argument) - start(argument);
    }

    byte[] copyBytes(int argument) {
        return Arrays.copyOfRange(bytes(argument), start(argument), end(argument));
    }

    /** Adds the argument's bytes to the value that is being written. */
    void writeTo(int argument, BytesColumn.Builder out) {
        out.write(bytes(argument), start(argument), end(argument));
    }

    /** An argument that the call may have left out. */
    String stringOr(int argument, String absent) {
        return argument < arguments.length ? copyString(argument) : absent;
    }

    /** The argument as an error message shows it. */
    String quote(int argument) {
        return Excerpt.quote(bytes(argument), start(argument), end(argument));
    }

    String copyString(int argument) {
        return ((BytesColumn) arguments[argument]).copyString(index(argument));
    }

    /** A narrow numeric's digits. */
    long unscaled(int argument) {
        return ((NumericColumn) arguments[argument]).unscaled()[index(argument)];
    }

    /** A narrow numeric's scale, or one of {@link NumericColumn}'s negative markers. */
    byte scale(int argument) {
        return ((NumericColumn) arguments[argument]).scales()[index(argument)];
    }

    boolean isFiniteNumeric(int argument) {
        return ((NumericColumn) arguments[argument]).isFinite(index(argument));
    }

    BigDecimal copyDecimal(int argument) {
        return ((NumericColumn) arguments[argument]).copyDecimal(index(argument));
    }

    /** Appends the argument as it is, NULL included. */
    void appendTo(int argument, ColumnBuilder out) {
        out.append(arguments[argument], index(argument));
    }
}
