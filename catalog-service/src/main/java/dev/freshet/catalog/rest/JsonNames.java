package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names in JSON and in paths, spelled exactly. The first dot ends the schema; a schema that has a dot of its own stands
 * in double quotes, as in SQL.
 */
final class JsonNames {
    private static final Pattern FORM =
            Pattern.compile("(?s)(?:\"(?<quoted>(?:[^\"]|\"\")++)\"\\.|(?<plain>[^.]*)\\.)?(?<name>.*)");

    private JsonNames() {}

    /** Empty if a part of it is. */
    static Optional<QualifiedName> parse(String text, String defaultSchema) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || parts.group("name").isEmpty() || "".equals(parts.group("plain"))) {
            return Optional.empty();
        }
        String quoted = parts.group("quoted");
        String schema = quoted == null
                ? Objects.requireNonNullElse(parts.group("plain"), defaultSchema)
                : quoted.replace("\"\"", "\"");
        return Optional.of(new QualifiedName(schema, parts.group("name")));
    }

    static Optional<ObjectName> parse(ObjectKind kind, String text) {
        return kind.inSchema()
                ? parse(text, QualifiedName.DEFAULT_SCHEMA).map(name -> ObjectName.of(kind, name))
                : Optional.of(ObjectName.of(kind, text)).filter(name -> !text.isEmpty());
    }

    static String format(QualifiedName name) {
        return name.schema().equals(QualifiedName.DEFAULT_SCHEMA)
                        && !name.name().contains(".")
                ? name.name()
                : inFull(name);
    }

    /** An upstream table. Only PostgreSQL's default schema is the same as ours, and a topic has none. */
    static String formatTable(QualifiedName table, SourceKind kind) {
        return switch (kind) {
            case POSTGRES -> format(table);
            case MYSQL -> inFull(table);
            case KAFKA -> table.name();
        };
    }

    private static String inFull(QualifiedName name) {
        String schema = name.schema();
        boolean quoted = schema.contains(".") || schema.startsWith("\"");
        return (quoted ? "\"" + schema.replace("\"", "\"\"") + "\"" : schema) + "." + name.name();
    }

    static List<String> format(List<QualifiedName> names) {
        return names.stream().map(JsonNames::format).toList();
    }
}
