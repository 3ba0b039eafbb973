package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.TableName;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a statement's name for an upstream table means in each kind of source. */
final class TableNames {
    private TableNames() {}

    /** The name to ask the upstream for. A topic has no schema, so a dot is part of its name. */
    static TableName resolve(SourceKind kind, QualifiedName written, @Nullable Decoding decoding) {
        if (decoding != null && kind != SourceKind.KAFKA) {
            throw new FreshetException(
                    ErrorCode.UNSUPPORTED,
                    "the options \"envelope\", \"key_format\" and \"value_format\" apply only to a source FROM KAFKA");
        }
        TableName table = new TableName(
                written.schema().equals(UpstreamTable.NO_SCHEMA) ? null : written.schema(), written.name());
        return switch (kind) {
            case POSTGRES ->
                new TableName(Objects.requireNonNullElse(table.schema(), QualifiedName.DEFAULT_SCHEMA), table.name());
            case MYSQL -> table;
            case KAFKA -> new TableName(null, table.toString(), Objects.requireNonNullElse(decoding, Decoding.DEFAULT));
        };
    }

    /** Whether a name stands for a table that the source follows already. */
    static boolean matches(Source source, QualifiedName written, UpstreamTable table) {
        TableName name = resolve(source.kind(), written, null);
        if (source.kind() != SourceKind.MYSQL) {
            return name.toString().equals(table.qualifiedName());
        }
        String schema = Objects.requireNonNullElse(
                name.schema(), SourceUrl.parse(source.kind(), source.url()).database());
        return schema.equalsIgnoreCase(table.schema()) && name.name().equalsIgnoreCase(table.name());
    }

    static QualifiedName of(UpstreamTable table) {
        return new QualifiedName(table.schema(), table.name());
    }
}
