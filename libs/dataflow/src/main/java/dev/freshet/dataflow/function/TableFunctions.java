package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every function that gives rows. */
public final class TableFunctions {
    private static final List<TableFunction> FORMS = Stream.of(
                    Series.forms(), ArrayTables.forms(), ArrayTexts.forms(), JsonTables.forms(), RegexTables.forms())
            .flatMap(List::stream)
            .toList();

    private TableFunctions() {}

    /** The choice for one call: its arguments are to be cast to {@code argumentTypes}. */
    public record Resolution(List<Type> argumentTypes, List<Field> columns) {}

    /** What the reference page says of one form. */
    public record Entry(Signature signature, List<Slot> columns, String description) {}

    /** Runs one call. It may remember things between rows, so one thread uses it at a time. */
    @FunctionalInterface
    public interface Generator {
        /** The rows for one row of the arguments. A row that fails throws a {@link FreshetException}. */
        Cursor open(Column[] arguments, int row);
    }

    public static List<Entry> entries() {
        return FORMS.stream()
                .map(form -> new Entry(
                        form.accepts(),
                        form.outputs().stream().map(TableFunction.Output::slot).toList(),
                        form.description()))
                .toList();
    }

    public static boolean exists(String name) {
        return !named(name).isEmpty();
    }

    /** Chooses a form, and fails unless exactly one fits best. An absent type is an untyped literal or parameter. */
    public static Resolution resolve(String name, List<Optional<Type>> arguments) {
        TableFunction form = choose(name, arguments);
        Binding binding = Binding.of(form.accepts(), arguments).orElseThrow();
        return new Resolution(
                form.accepts().slots().stream().map(binding::typeOf).toList(),
                form.outputs().stream()
                        .map(output -> new Field(output.name(), binding.typeOf(output.slot())))
                        .toList());
    }

    /** As {@link Registry#checkLiterals}. */
    public static void checkLiterals(String name, List<Optional<String>> literals) {
        if (name.startsWith("regexp_")) {
            RegexFunctions.refuseUnsupported(literals.get(1), literals.size() > 2 ? literals.get(2) : Optional.of(""));
        }
    }

    public static Generator generator(String name, List<Type> argumentTypes) {
        TableFunction form =
                choose(name, argumentTypes.stream().map(Optional::of).toList());
        Function<Row, Cursor> open = form.implementation().apply(argumentTypes);
        return (arguments, position) -> {
            Row row = new Row(arguments);
            row.moveTo(position);
            for (int argument = 0; argument < arguments.length; argument++) {
                if (form.strict() && row.isNull(argument)) {
                    return Cursors.empty();
                }
            }
            return open.apply(row);
        };
    }

    private static List<TableFunction> named(String name) {
        return FORMS.stream().filter(form -> form.accepts().name().equals(name)).toList();
    }

    private static TableFunction choose(String name, List<Optional<Type>> arguments) {
        List<TableFunction> best = Overloads.best(named(name), arguments);
        if (best.size() == 1) {
            return best.get(0);
        }
        String call = "function " + name + "(" + String.join(", ", Registry.names(arguments)) + ")";
        throw best.isEmpty()
                ? Registry.mismatch(call + " does not exist", arguments)
                : Registry.ambiguity(call + " is not unique");
    }
}
