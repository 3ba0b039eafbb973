package dev.freshet.store.timeline;

/**
 * How far transform has applied a source's change log.
 *
 * @param sequence the last entry applied, or 0
 * @param position the upstream position that this entry reached, or 0
 * @param time the time of transform's last commit, or of the source's creation
 */
public record Cursor(long sequence, long position, long time) {}
