package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;

/** Carries out casts: first to the other kind of value, then to its length, precision or scale. */
public final class CastKernels {
    /** Errors are stored as rows, so they keep only the start of a long value. */
    private CastKernels() {}

    /**
     * The kernel for a cast that {@link Casts} allows. Its errors carry the value at fault.
     *
     * @param explicit whether a string that is too long is cut, where it would otherwise fail
     */
    public static Kernel of(Type from, Type to, boolean explicit) {
        if (!Casts.allows(from, to, Casts.Context.EXPLICIT)) {
            throw new IllegalArgumentException("no cast from " + from + " to " + to);
        }
        return Casts.relabels(from, to)
                ? Kernels.IDENTITY
                : reportingValues(TextForm.of(from), cast(from, to, explicit));
    }

    private static Kernel cast(Type from, Type to, boolean explicit) {
        if (from.kind() == Kind.ARRAY && to.kind() == Kind.ARRAY) {
            return eachElement(from, to, cast(from.elementType(), to.elementType(), explicit));
        }
        Type plain = to.unconstrained();
        if (isString(from) && !isString(to) && !(explicit && to.kind() == Kind.ARRAY)) {
            return parse(to);
        }
        Kernel converted = convert(from.unconstrained(), plain);
        return to.equals(plain) ? converted : Kernels.chain(converted, constrain(to, explicit));
    }

    private static Kernel convert(Type from, Type to) {
        if (Casts.relabels(from, to)) {
            return Kernels.IDENTITY;
        } else if (isString(to)) {
            return toText(from);
        } else if (isString(from) || from.kind() == Kind.JSON) {
            return parse(to);
        } else if (Types.category(from) == Types.Category.NUMBER && Types.category(to) == Types.Category.NUMBER) {
            return NumberCasts.of(from, to);
        }
        return switch (from.kind()) {
            case BOOLEAN -> Kernels.IDENTITY;
            case SMALLINT, INTEGER, BIGINT ->
                to.kind() == Kind.BOOLEAN ? Kernels.unary(value -> value == 0 ? 0 : 1) : toBytea(IntegerWidth.of(from));
            case BYTEA -> fromBytea(IntegerWidth.of(to));
            case DATE -> Kernels.unary(date -> DateTimeArithmetic.atTime(date, 0));
            case TIMESTAMP, TIMESTAMPTZ ->
                to.kind() == Kind.DATE
                        ? Kernels.unary(DateTimes::dateOf)
                        : Kernels.strict(Layout.LONG, CastKernels::appendTimeOfDay);
            case TIME -> Kernels.toInterval(row -> new Interval(0, 0, row.getLong(0)));
            case INTERVAL -> Kernels.toLong(row -> timeOf(row.interval(0)));
            case JSONB -> fromJsonb(to);
            default -> throw new IllegalArgumentException("no cast from " + from + " to " + to);
        };
    }

    private static Kernel constrain(Type type, boolean explicit) {
        return switch (type.kind()) {
            case NUMERIC -> {
                Numerics numerics = new Numerics(type);
                yield Kernels.toNumeric(
                        (row, out) -> numerics.append((NumericColumn) row.column(0), row.index(0), out));
            }
            case VARCHAR, CHAR -> explicit ? cut(type) : parse(type);
            case TIME, TIMESTAMP, TIMESTAMPTZ -> {
                int precision = DateTimes.precision(type);
                yield Kernels.unary(micros -> DateTimes.isFinite(micros) ? DateTimes.round(micros, precision) : micros);
            }
            case INTERVAL -> Kernels.toInterval(row -> row.interval(0).round(DateTimes.precision(type)));
            case ARRAY -> cast(type.unconstrained(), type, explicit);
            default -> throw new IllegalArgumentException("type " + type + " takes no modifiers");
        };
    }

    private static Kernel parse(Type type) {
        TextForm form = TextForm.of(type);
        return Kernels.strict(type.layout(), (row, out) -> form.parse(row.bytes(0), row.start(0), row.end(0), out));
    }

    private static Kernel cut(Type type) {
        TextForm form = TextForm.of(type);
        int length = type.modifiers().get(0);
        return Kernels.toBytes((row, out) -> form.parse(
                row.bytes(0), row.start(0), CodePoints.skip(row.bytes(0), row.start(0), row.end(0), length), out));
    }

    private static Kernel toText(Type from) {
        TextForm form = TextForm.of(from);
        return switch (from.kind()) {
            case TEXT, VARCHAR, JSON, JSONB, ENUM, ARRAY, OTHER -> Kernels.IDENTITY;
            case CHAR ->
                Kernels.toBytes((row, out) -> out.appendBytes(
                        row.bytes(0), row.start(0), CodePoints.unpaddedEnd(row.bytes(0), row.start(0), row.end(0))));
            case BOOLEAN ->
                Kernels.toBytes((row, out) -> {
                    out.writeAscii(row.getLong(0) == 0 ? "false" : "true");
                    out.endValue();
                });
            default -> Kernels.toBytes((row, out) -> form.format(row.column(0), row.index(0), out));
        };
    }

    private static Kernel toBytea(IntegerWidth width) {
        return Kernels.toBytes((row, out) -> {
            for (int index = width.bytes() - 1; index >= 0; index--) {
                out.write((byte) (row.getLong(0) >> (Byte.SIZE * index)));
            }
            out.endValue();
        });
    }

    private static Kernel fromBytea(IntegerWidth width) {
        return Kernels.toLong(row -> {
            long value = 0;
            for (int offset = row.start(0); offset < row.end(0); offset++) {
                value = (value << Byte.SIZE) | (row.bytes(0)[offset] & 0xFF);
            }
            return width.check(width.wrap(value), row.end(0) - row.start(0) <= width.bytes());
        });
    }

    private static void appendTimeOfDay(Row row, ColumnBuilder out) {
        if (DateTimes.isFinite(row.getLong(0))) {
            ((LongColumn.Builder) out).appendLong(DateTimes.timeOf(row.getLong(0)));
        } else {
            out.appendNull();
        }
    }

    private static long timeOf(Interval span) {
        if (!span.isFinite()) {
            throw new FreshetException(ErrorCode.OUT_OF_RANGE, "cannot convert infinite interval to time");
        }
        return DateTimes.timeOf(span.micros());
    }

    private static Kernel fromJsonb(Type to) {
        if (to.kind() == Kind.JSON) {
            return Kernels.IDENTITY;
        }
        Type scalar = to.kind() == Kind.BOOLEAN ? to : Type.NUMERIC;
        String wanted = scalar.toString();
        TextForm form = TextForm.of(scalar);
        Kernel unwrap = Kernels.strict(scalar.layout(), (row, out) -> {
            String found = switch (row.bytes(0)[row.start(0)]) {
                case 'n' -> "null";
                case '"' -> "string";
                case '[' -> "array";
                case '{' -> "object";
                case 't', 'f' -> "boolean";
                default -> "numeric";
            };
            if (found.equals(wanted)) {
                form.parse(row.bytes(0), row.start(0), row.end(0), out);
            } else if (found.equals("null")) {
                out.appendNull();
            } else {
                throw Errors.invalid("cannot cast jsonb " + found + " to type " + to);
            }
        });
        return Kernels.chain(unwrap, convert(scalar, to));
    }

    private static Kernel eachElement(Type from, Type to, Kernel cast) {
        ArrayForm source = new ArrayForm(from);
        ArrayForm target = new ArrayForm(to);
        return Kernels.toBytes((row, out) -> {
            ArrayValue array = source.read(row.column(0), row.index(0));
            int count = array.elements().size();
            Failures failures = new Failures(count);
            Column elements = cast.apply(new Column[] {array.elements()}, count, failures);
            failures.throwFirst();
            target.append(new ArrayValue(array.dimensions(), elements), out);
        });
    }

    private static Kernel reportingValues(TextForm source, Kernel cast) {
        return (arguments, rowCount, failures) -> {
            Failures own = new Failures(rowCount);
            Column results = cast.apply(arguments, rowCount, own);
            for (int row = 0; row < rowCount && !own.isEmpty(); row++) {
                RowError error = own.at(row);
                if (error != null) {
                    String value = source.format(arguments[0], row & Kernel.rowMask(arguments[0]));
                    failures.add(row, new RowError(error.code(), error.message(), null, value));
                }
            }
            return results;
        };
    }

    private static boolean isString(Type type) {
        return Types.category(type) == Types.Category.STRING;
    }
}
