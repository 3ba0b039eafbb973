package dev.freshet.columns.type;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. Every type admits NULL.
 *
 * @param modifiers what stands in parentheses: a length, a precision, or a numeric's precision and scale
 * @param element an array's element type
 * @param name the upstream's name for an enum or another type of its own
 * @param labels an enum's labels, in order
 * @param formerLabels the labels that an enum has had, each with the one that it became and is equal to
 */
public record Type(
        Kind kind,
        List<Integer> modifiers,
        @Nullable Type element,
        @Nullable String name,
        List<String> labels,
        Map<String, String> formerLabels)
        implements Serializable {
    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type SMALLINT = of(Kind.SMALLINT);
    public static final Type INTEGER = of(Kind.INTEGER);
    public static final Type BIGINT = of(Kind.BIGINT);
    public static final Type REAL = of(Kind.REAL);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type NUMERIC = of(Kind.NUMERIC);
    public static final Type TEXT = of(Kind.TEXT);
    public static final Type VARCHAR = of(Kind.VARCHAR);
    public static final Type CHAR = of(Kind.CHAR);
    public static final Type BYTEA = of(Kind.BYTEA);
    public static final Type UUID = of(Kind.UUID);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIME = of(Kind.TIME);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
    public static final Type INTERVAL = of(Kind.INTERVAL);
    public static final Type JSON = of(Kind.JSON);
    public static final Type JSONB = of(Kind.JSONB);

    /** The text of an integer, in the integers' order unless they are negative. No SQL name has it. */
    public static final Type NUMERAL = other("text of an integer");

    public Type {
        modifiers = List.copyOf(modifiers);
        labels = List.copyOf(labels);
        formerLabels = Map.copyOf(formerLabels);
        if ((kind == Kind.ARRAY) != (element != null) || (kind == Kind.ENUM || kind == Kind.OTHER) != (name != null)) {
            throw new IllegalArgumentException("incomplete type of kind " + kind);
        }
    }

    public static Type of(Kind kind, Integer... modifiers) {
        return new Type(kind, List.of(modifiers), null, null, List.of(), Map.of());
    }

    public static Type numeric(int precision, int scale) {
        return of(Kind.NUMERIC, precision, scale);
    }

    public static Type arrayOf(Type element) {
        return new Type(Kind.ARRAY, List.of(), element, null, List.of(), Map.of());
    }

    public static Type enumOf(String name, List<String> labels) {
        return new Type(Kind.ENUM, List.of(), null, name, labels, Map.of());
    }

    public static Type other(String name) {
        return new Type(Kind.OTHER, List.of(), null, name, List.of(), Map.of());
    }

    public Layout layout() {
        return kind.layout();
    }

    /** The element type of an array type. */
    public Type elementType() {
        return Objects.requireNonNull(element, "not an array type");
    }

    /** An array's element type, and any other type itself. */
    public Type scalar() {
        return element == null ? this : element;
    }

    /** This type with another {@link #scalar}. */
    public Type mapScalar(UnaryOperator<Type> change) {
        return element == null ? change.apply(this) : arrayOf(change.apply(element));
    }

    /** What a label has been renamed to, or else the label. */
    public String currentLabel(String label) {
        return formerLabels.getOrDefault(label, label);
    }

    /** This type with no length, precision or scale. */
    public Type unconstrained() {
        return new Type(kind, List.of(), element == null ? null : element.unconstrained(), name, labels, formerLabels);
    }

    /** The name as PostgreSQL's {@code format_type} spells it. */
    @Override
    public String toString() {
        String limits = modifiers.isEmpty()
                ? ""
                : "(" + String.join(",", modifiers.stream().map(String::valueOf).toList()) + ")";
        return switch (kind) {
            case BOOLEAN -> "boolean";
            case SMALLINT -> "smallint";
            case INTEGER -> "integer";
            case BIGINT -> "bigint";
            case REAL -> "real";
            case DOUBLE -> "double precision";
            case NUMERIC -> "numeric" + limits;
            case TEXT -> "text";
            case VARCHAR -> "character varying" + limits;
            case CHAR -> modifiers.isEmpty() ? "bpchar" : "character" + limits;
            case BYTEA -> "bytea";
            case UUID -> "uuid";
            case DATE -> "date";
            case TIME -> "time" + limits + " without time zone";
            case TIMESTAMP -> "timestamp" + limits + " without time zone";
            case TIMESTAMPTZ -> "timestamp" + limits + " with time zone";
            case INTERVAL -> "interval" + limits;
            case JSON -> "json";
            case JSONB -> "jsonb";
            case ENUM, OTHER -> Objects.requireNonNull(name);
            case ARRAY -> elementType() + "[]";
        };
    }
}
