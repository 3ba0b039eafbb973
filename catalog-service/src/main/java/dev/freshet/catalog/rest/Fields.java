package dev.freshet.catalog.rest;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.model.command.SqlText;
import dev.freshet.model.command.Times;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the values of one JSON object of a request. A refusal names the field by its whole path, and never quotes it. */
final class Fields {
    private final Origins origins;
    private final String path;

    /** The request's body. */
    Fields() {
        this(new Origins(), "");
    }

    private Fields(Origins origins, String path) {
        this.origins = origins;
        this.path = path;
    }

    Fields within(String field) {
        return new Fields(origins, pathOf(field));
    }

    /** The position for the statements that this object stands for. */
    int position() {
        return origins.ofChange(path);
    }

    FreshetException explain(FreshetException failure) {
        return origins.explain(failure);
    }

    String name(String field, String text) {
        if (text.isEmpty()) {
            throw invalid(field, "must not be empty");
        }
        return text;
    }

    @Nullable
    String optionalName(String field, @Nullable String text) {
        return text == null ? null : name(field, text);
    }

    QualifiedName qualified(String field, String text) {
        return qualified(field, text, QualifiedName.DEFAULT_SCHEMA);
    }

    QualifiedName qualified(String field, String text, String defaultSchema) {
        return JsonNames.parse(text, defaultSchema).orElseThrow(() -> invalid(field, "must be a name, or schema.name"));
    }

    /** An upstream table, whose schema is the source's to choose if it is left out. */
    QualifiedName table(String field, String text) {
        return qualified(field, text, UpstreamTable.NO_SCHEMA);
    }

    ObjectName object(ObjectKind kind, String text) {
        return kind.inSchema() ? ObjectName.of(kind, qualified("name", text)) : ObjectName.of(kind, name("name", text));
    }

    @Nullable
    Retention retention(String field, @Nullable String text) {
        return text == null
                ? null
                : Retention.parse(text).orElseThrow(() -> invalid(field, "must be " + Retention.FORMS));
    }

    /** A time, given as a JSON integer or string. */
    @Nullable
    Long time(String field, @Nullable Object value) {
        return value == null
                ? null
                : Times.parse(value.toString()).orElseThrow(() -> invalid(field, "must be " + Times.FORMS));
    }

    SqlText sql(String field, String text) {
        return origins.ofSql(pathOf(field), text);
    }

    /** Reads each item of a list, which may be absent. The reader gets the item's field, such as {@code members[1]}. */
    <T, R> List<R> each(String field, @Nullable List<T> items, BiFunction<String, T, R> reader) {
        List<R> read = new ArrayList<>();
        for (T item : Objects.requireNonNullElse(items, List.<T>of())) {
            read.add(reader.apply(field + "[" + read.size() + "]", item));
        }
        return read;
    }

    /** As {@link #each}, for a list that needs an item. */
    <T, R> List<R> some(String field, @Nullable List<T> items, BiFunction<String, T, R> reader) {
        if (given(field, items).isEmpty()) {
            throw invalid(field, "must not be empty");
        }
        return each(field, items, reader);
    }

    <E extends Enum<E>> E choice(String field, @Nullable String text, E usual) {
        return text == null
                ? usual
                : oneOf(field, text, List.of(usual.getDeclaringClass().getEnumConstants()));
    }

    <E extends Enum<E>> @Nullable E optionalChoice(String field, @Nullable String text, Class<E> choices) {
        return text == null ? null : oneOf(field, text, List.of(choices.getEnumConstants()));
    }

    <E extends Enum<E>> E oneOf(String field, String text, List<E> choices) {
        return choices.stream()
                .filter(choice -> spell(choice).equals(text))
                .findAny()
                .orElseThrow(() -> invalid(
                        field,
                        choices.stream().map(Fields::spell).collect(Collectors.joining(", ", "must be one of: ", ""))));
    }

    static String spell(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    <T> T given(String field, @Nullable T value) {
        if (value == null) {
            throw new FreshetException(ErrorCode.MALFORMED_REQUEST, "the field \"" + pathOf(field) + "\" is missing");
        }
        return value;
    }

    /** Refuses a field that is given where it would have no effect. */
    void onlyIf(boolean applies, String field, @Nullable Object value, String when) {
        if (!applies && value != null) {
            throw invalid(field, "applies only " + when);
        }
    }

    FreshetException invalid(String field, String complaint) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "the field \"" + pathOf(field) + "\" " + complaint);
    }

    private String pathOf(String field) {
        return path.isEmpty() ? field : path + "." + field;
    }
}
