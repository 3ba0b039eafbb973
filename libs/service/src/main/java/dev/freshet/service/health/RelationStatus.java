package dev.freshet.service.health;

import java.util.Locale;

/** A relation's status as users see it. */
public enum RelationStatus {
    FAILED,
    LOADING,
    RESYNCING,
    READY;

    /** The worst that applies. */
    public static RelationStatus of(boolean failed, boolean loading, boolean resyncing) {
        if (failed) {
            return FAILED;
        }
        if (loading) {
            return LOADING;
        }
        return resyncing ? RESYNCING : READY;
    }

    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
