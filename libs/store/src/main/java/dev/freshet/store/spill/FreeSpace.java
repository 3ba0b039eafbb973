package dev.freshet.store.spill;

import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Which bytes of a file are in use. It hands out the smallest gap that fits, and joins gaps that touch. */
final class FreeSpace {
    private record Gap(long start, long length) {}

    private final NavigableMap<Long, Gap> byStart = new TreeMap<>();
    private final NavigableSet<Gap> byLength =
            new TreeSet<>(Comparator.comparingLong(Gap::length).thenComparingLong(Gap::start));
    private long end;

    /** Where the last bytes in use end. */
    long end() {
        return end;
    }

    boolean hasGap(long length) {
        return byLength.ceiling(new Gap(0, length)) != null;
    }

    /** Returns where the bytes start. */
    long take(long length) {
        Gap gap = byLength.ceiling(new Gap(0, length));
        if (gap == null) {
            end += length;
            return end - length;
        }
        remove(gap);
        if (gap.length() > length) {
            add(new Gap(gap.start() + length, gap.length() - length));
        }
        return gap.start();
    }

    void release(long start, long length) {
        long from = start;
        long to = start + length;
        Map.Entry<Long, Gap> before = byStart.lowerEntry(start);
        if (before != null && before.getKey() + before.getValue().length() == start) {
            from = before.getKey();
            remove(before.getValue());
        }
        Gap next = byStart.get(to);
        if (next != null) {
            to += next.length();
            remove(next);
        }
        if (to == end) {
            end = from;
        } else {
            add(new Gap(from, to - from));
        }
    }

    private void add(Gap gap) {
        byStart.put(gap.start(), gap);
        byLength.add(gap);
    }

    private void remove(Gap gap) {
        byStart.remove(gap.start());
        byLength.remove(gap);
    }
}
