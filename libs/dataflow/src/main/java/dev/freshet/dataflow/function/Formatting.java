package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that write values of any type into text. */
final class Formatting {
    /** What follows a percent sign: position, flag, then a width in place or from an argument, and the kind. */
    private static final Pattern SPECIFIER =
            Pattern.compile("(?:(\\d++)\\$)?(-*+)(?:(\\*)(?:(\\d++)\\$)?|(\\d++))?(.)?", Pattern.DOTALL);

    private Formatting() {}

    static void define(Library library) {
        Slot any = Slot.Polymorphic.ANY;
        library.define("concat", "Joins the values' text, leaving out NULLs.")
                .variadicForm(List.of(any), TEXT, types -> joining(types, false));
        library.define("concat_ws", "Joins the values' text with the first argument between them, leaving out NULLs.")
                .variadicForm(List.of(TEXT, any), TEXT, types -> joining(types, true));
        library.define(
                        "format",
                        "Fills in %s (a value), %I (an identifier) and %L (a literal), with optional position and width.")
                .boundForm(List.of(TEXT), TEXT, Formatting::formatting)
                .variadicForm(List.of(TEXT, any), TEXT, Formatting::formatting);
        library.define("quote_ident", "Quotes a name for SQL, if it needs it.")
                .form(List.of(TEXT), TEXT, Kernels.toText(row -> Quoting.identifier(row.copyString(0))));
        quoting(
                library.define("quote_literal", "Quotes a value for SQL."),
                Kernels.toText(row -> Quoting.literal(row.copyString(0))));
        quoting(
                library.define("quote_nullable", "Quotes a value for SQL, or gives the word NULL."),
                Kernels.seeingNulls(
                        Layout.BYTES,
                        (row, out) -> ((BytesColumn.Builder) out)
                                .appendString(Quoting.literal(row.isNull(0) ? null : row.copyString(0)))));
        library.define("num_nulls", "How many of the arguments are NULL.")
                .variadicForm(List.of(any), INTEGER, types -> counting(true));
        library.define("num_nonnulls", "How many of the arguments are not NULL.")
                .variadicForm(List.of(any), INTEGER, types -> counting(false));
    }

    private static void quoting(Library.Forms forms, Kernel quote) {
        forms.form(List.of(TEXT), TEXT, quote)
                .boundForm(
                        List.of(Slot.Polymorphic.ANY_ELEMENT),
                        TEXT,
                        types -> Kernels.chain(CastKernels.of(types.get(0), Type.TEXT, true), quote));
    }

    private static Kernel counting(boolean nulls) {
        return Kernels.seeingNulls(Layout.LONG, (row, out) -> {
            int count = 0;
            for (int argument = 0; argument < row.argumentCount(); argument++) {
                count += row.isNull(argument) == nulls ? 1 : 0;
            }
            ((LongColumn.Builder) out).appendLong(count);
        });
    }

    private static Kernel joining(List<Type> types, boolean separated) {
        List<TextForm> forms = types.stream().map(TextForm::of).toList();
        return Kernels.seeingNulls(Layout.BYTES, (row, builder) -> {
            BytesColumn.Builder out = (BytesColumn.Builder) builder;
            if (separated && row.isNull(0)) {
                out.appendNull();
                return;
            }
            int before = out.byteCount();
            boolean first = true;
            for (int argument = separated ? 1 : 0; argument < forms.size(); argument++) {
                if (!row.isNull(argument)) {
                    if (separated && !first) {
                        row.writeTo(0, out);
                    }
                    first = false;
                    forms.get(argument).write(row.column(argument), row.index(argument), out);
                    Sizes.checkValue(out.byteCount() - before);
                }
            }
            out.endValue();
        });
    }

    private static Kernel formatting(List<Type> types) {
        List<TextForm> forms = types.stream().map(TextForm::of).toList();
        return Kernels.seeingNulls(
                Layout.BYTES,
                (row, out) -> ((BytesColumn.Builder) out).appendString(row.isNull(0) ? null : format(row, forms)));
    }

    private static String format(Row row, List<TextForm> forms) {
        String template = row.copyString(0);
        Matcher specifier = SPECIFIER.matcher(template);
        StringBuilder out = new StringBuilder();
        int argument = 0;
        int from = 0;
        for (int percent = template.indexOf('%'); percent >= 0; percent = template.indexOf('%', from)) {
            out.append(template, from, percent);
            if (!specifier.find(percent + 1) || specifier.group(6) == null) {
                throw Errors.invalid("unterminated format() type specifier");
            }
            from = specifier.end();
            if (specifier.group().equals("%")) {
                out.append('%');
                continue;
            }
            long width = specifier.group(5) == null ? 0 : integer(specifier.group(5));
            if (specifier.group(3) != null) {
                argument = position(specifier.group(4), argument);
                width = integer(Objects.toString(value(row, forms, argument), "0"));
            }
            argument = position(specifier.group(1), argument);
            String text = convert(specifier.group(6), value(row, forms, argument));
            Sizes.checkValue(out.length() + Math.max(text.length(), Math.abs(width)));
            String padding = " ".repeat((int) Math.max(0, Math.abs(width) - text.codePointCount(0, text.length())));
            out.append(width < 0 || !specifier.group(2).isEmpty() ? text + padding : padding + text);
        }
        return out.append(template, from, template.length()).toString();
    }

    private static int position(@Nullable String given, int previous) {
        int position = given == null ? previous + 1 : integer(given);
        if (position == 0) {
            throw Errors.invalid("format specifies argument 0, but arguments are numbered from 1");
        }
        return position;
    }

    private static int integer(String text) {
        return (int) ((LongColumn) TextForm.of(Type.INTEGER).parse(text)).get(0);
    }

    private static @Nullable String value(Row row, List<TextForm> forms, int argument) {
        if (argument >= forms.size()) {
            throw Errors.invalid("too few arguments for format()");
        }
        return row.isNull(argument) ? null : forms.get(argument).format(row.column(argument), row.index(argument));
    }

    private static String convert(String kind, @Nullable String value) {
        return switch (kind) {
            case "s" -> Objects.toString(value, "");
            case "L" -> Quoting.literal(value);
            case "I" -> {
                if (value == null) {
                    throw Errors.invalid("null values cannot be formatted as an SQL identifier");
                }
                yield Quoting.identifier(value);
            }
            default -> throw Errors.invalid("unrecognized format() type specifier \"" + kind + "\"");
        };
    }
}
