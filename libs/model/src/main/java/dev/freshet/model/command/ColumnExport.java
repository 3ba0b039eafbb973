package dev.freshet.model.command;

import dev.freshet.columns.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column of a new subsource.
 *
 * @param cast the type to cast to, if any. One that is not built in, such as an enum, arrives as {@link Type#other} (or
 *     an array of it), spelled as {@code format_type} would: match it to an upstream type by {@code toString()}.
 */
public record ColumnExport(String upstreamName, @Nullable Type cast, String name) {}
