package dev.freshet.model.upstream;

import dev.freshet.columns.type.Type;

/**
 * A column of an upstream table.
 *
 * @param id what stays the same through a rename: in PostgreSQL, the column's number
 */
public record UpstreamColumn(String id, String name, Type type) {}
