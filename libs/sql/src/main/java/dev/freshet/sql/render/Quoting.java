package dev.freshet.sql.render;

import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.parse.Keywords;

/** Names and values as SQL. */
public final class Quoting {
    private Quoting() {}

    /** A name, in double quotes only if it needs them. */
    public static String identifier(String name) {
        return isPlain(name) && !Keywords.isReserved(name) ? name : "\"" + name.replace("\"", "\"\"") + "\"";
    }

    /** A name within its schema, which is left out if it is the default. */
    public static String name(QualifiedName name) {
        return name.schema().equals(QualifiedName.DEFAULT_SCHEMA) ? identifier(name.name()) : fullName(name);
    }

    public static String literal(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** A name with its schema, unless it is that of an upstream table that has none. */
    public static String fullName(QualifiedName name) {
        return (name.schema().equals(UpstreamTable.NO_SCHEMA) ? "" : identifier(name.schema()) + ".")
                + identifier(name.name());
    }

    private static boolean isPlain(String name) {
        for (int index = 0; index < name.length(); index++) {
            char next = name.charAt(index);
            if (!((next >= 'a' && next <= 'z') || next == '_' || (index > 0 && next >= '0' && next <= '9'))) {
                return false;
            }
        }
        return !name.isEmpty();
    }
}
