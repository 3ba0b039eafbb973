package dev.freshet.model.command;

import dev.freshet.model.catalog.QualifiedName;

/**
 * An upstream table that a new source follows.
 *
 * @param subsource the name that it gets, with {@code AS} and {@code INTO} already applied
 */
public record TableExport(QualifiedName table, QualifiedName subsource) {}
