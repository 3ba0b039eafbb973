package dev.freshet.ingest.upstream;

import dev.freshet.columns.error.FreshetException;

/** Hears what is holding a source up, so that its status can say so. Safe for any thread. */
public interface Obstacles {
    /** Says what hinders an activity, in place of what was said of it before. */
    void report(Object activity, FreshetException obstacle);

    void clear(Object activity);
}
