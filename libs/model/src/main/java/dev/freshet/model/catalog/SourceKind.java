package dev.freshet.model.catalog;

/** The kind of system that a source reads. */
public enum SourceKind {
    POSTGRES
}
