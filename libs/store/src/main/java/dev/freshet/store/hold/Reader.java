package dev.freshet.store.hold;

/**
 * Who holds. No reader lets the retention move {@code since} past it, nor compaction fold the times that it needs. They
 * differ in what they do to {@code COMPACT}.
 */
public enum Reader {
    /** A running read. It is soon over, so {@code COMPACT} goes ahead and only the folding waits. */
    READ("read", false),
    /** A feed that keeps up. It is always a moment behind, so it must not refuse a {@code COMPACT} to now. */
    FEED("feed", false),
    LAGGING_FEED("lagging feed", true),
    CURSOR("cursor", true);

    private final String label;
    private final boolean refusesCompact;

    Reader(String label, boolean refusesCompact) {
        this.label = label;
        this.refusesCompact = refusesCompact;
    }

    String label() {
        return label;
    }

    boolean refusesCompact() {
        return refusesCompact;
    }
}
