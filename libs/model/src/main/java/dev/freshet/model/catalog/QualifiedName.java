package dev.freshet.model.catalog;

/** A name within a schema, exactly as spelled: nothing here is quoted or folded. */
public record QualifiedName(String schema, String name) {
    public static final String DEFAULT_SCHEMA = "public";
    public static final String SYSTEM_SCHEMA = "freshet";

    /** The name for messages, without the default schema. It is not SQL. */
    @Override
    public String toString() {
        return schema.equals(DEFAULT_SCHEMA) ? name : schema + "." + name;
    }
}
