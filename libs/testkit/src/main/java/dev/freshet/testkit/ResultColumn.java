package dev.freshet.testkit;

/** A column of a query's result, with its type as {@code format_type} spells it. */
public record ResultColumn(String name, String type) {}
