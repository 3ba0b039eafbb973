package dev.freshet.plugin;

/**
 * A column of a plugin's input or output.
 *
 * @param sqlType as PostgreSQL spells it, such as {@code integer} or {@code numeric(12,2)}
 * @param javaType the class of its values
 */
public record Column(String name, String sqlType, Class<?> javaType) {}
