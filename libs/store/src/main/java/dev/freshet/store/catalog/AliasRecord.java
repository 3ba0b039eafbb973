package dev.freshet.store.catalog;

import dev.freshet.model.catalog.Alias;

/** An alias as a catalog transaction left it, with that transaction's time and author. */
public record AliasRecord(Alias alias, long time, String who) {}
