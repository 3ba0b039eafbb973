package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;

/** What users call objects. */
public final class ObjectNames {
    private ObjectNames() {}

    /** The name of any object but a mirror, which users never see. */
    public static ObjectName of(CatalogObject object) {
        if (object instanceof Schema schema) {
            return ObjectName.of(ObjectKind.SCHEMA, schema.name());
        } else if (object instanceof Secret secret) {
            return ObjectName.of(ObjectKind.SECRET, secret.name());
        } else if (object instanceof Source source) {
            return ObjectName.of(ObjectKind.SOURCE, source.name());
        } else if (object instanceof Subsource subsource) {
            return ObjectName.of(ObjectKind.SUBSOURCE, subsource.name());
        } else if (object instanceof View view) {
            return ObjectName.of(ObjectKind.VIEW, view.name());
        } else if (object instanceof Index index) {
            return ObjectName.of(ObjectKind.INDEX, index.name());
        } else if (object instanceof Alias alias) {
            return ObjectName.of(ObjectKind.ALIAS, alias.name());
        } else if (object instanceof Hold hold) {
            return ObjectName.of(ObjectKind.HOLD, hold.name());
        }
        throw new IllegalArgumentException("object " + object.id() + " has no name");
    }

    /** The secret that takes the password from a source's URL, and that goes when the source does. */
    static String passwordSecret(String source) {
        return source + "_password";
    }
}
