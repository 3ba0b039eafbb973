package dev.freshet.model.command;

/** A kind of object that a statement can name. */
public enum ObjectKind {
    SCHEMA("schema", false),
    SECRET("secret", false),
    SOURCE("source", false),
    SUBSOURCE("subsource", true),
    VIEW("materialized view", true),
    INDEX("index", true),
    ALIAS("alias", true),
    HOLD("hold", false);

    private final String words;
    private final boolean inSchema;

    ObjectKind(String words, boolean inSchema) {
        this.words = words;
        this.inSchema = inSchema;
    }

    /** The kind as SQL and messages spell it, in lower case. */
    public String words() {
        return words;
    }

    public boolean inSchema() {
        return inSchema;
    }
}
