package dev.freshet.model.catalog;

/** What a row that fails does to the reads of its subsource. Either way it is listed among the errors. */
public enum OnError {
    FAIL,
    SKIP
}
