package dev.freshet.plugin;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One {@code SELECT inputs ... TRANSFORM USING plugin (parameters) RETURNS (outputs)}. Asking for something that the
 * statement lacks throws an {@link IllegalArgumentException} with a message for its author, so asking is checking.
 */
public final class Call {
    private final Map<String, String> parameters;
    private final List<Column> inputs;
    private final List<Column> outputs;

    public Call(Map<String, String> parameters, List<Column> inputs, List<Column> outputs) {
        this.parameters = Map.copyOf(parameters);
        this.inputs = List.copyOf(inputs);
        this.outputs = List.copyOf(outputs);
    }

    /** A parameter that must be given. Numbers and booleans come as their text. */
    public String parameter(String name) {
        return optionalParameter(name)
                .orElseThrow(() -> new IllegalArgumentException("parameter \"" + name + "\" is required"));
    }

    public Optional<String> optionalParameter(String name) {
        return Optional.ofNullable(parameters.get(name));
    }

    Set<String> parameterNames() {
        return parameters.keySet();
    }

    /** The select list. */
    public List<Column> inputs() {
        return inputs;
    }

    /** The columns of {@code RETURNS}. */
    public List<Column> outputs() {
        return outputs;
    }

    /** A column that must be selected, with values of this class; {@code Object.class} allows any. */
    public Column input(String name, Class<?> type) {
        return require(inputs, "the select list", name, type);
    }

    /** A column that must be returned, with values of this class; {@code Object.class} allows any. */
    public Column output(String name, Class<?> type) {
        return require(outputs, "RETURNS", name, type);
    }

    public boolean hasInput(String name) {
        return find(inputs, name).isPresent();
    }

    public boolean hasOutput(String name) {
        return find(outputs, name).isPresent();
    }

    private static Column require(List<Column> columns, String place, String name, Class<?> type) {
        Column column = find(columns, name)
                .orElseThrow(() -> new IllegalArgumentException(place + " has no column \"" + name + "\""));
        if (!type.isAssignableFrom(column.javaType())) {
            throw new IllegalArgumentException("column \"" + name + "\" of " + place + " is " + column.sqlType()
                    + ", but must hold " + type.getSimpleName() + " values");
        }
        return column;
    }

    private static Optional<Column> find(List<Column> columns, String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }
}
