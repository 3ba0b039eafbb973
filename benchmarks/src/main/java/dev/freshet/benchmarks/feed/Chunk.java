package dev.freshet.benchmarks.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * What one chunk of a feed's response says. It holds whole lines.
 *
 * @param digest the same for the same change lines, in any order
 * @param covered how many of the changes come before its last progress line; -1 if it has none
 */
record Chunk(List<String> changes, long digest, int covered) {
    /** Parses a chunk only if it is none of the last few, as the clients take their CPU time from the server. */
    static final class Parser {
        private static final int REMEMBERED = 16;

        private record Parsed(byte[] bytes, Chunk chunk) {}

        private final Deque<Parsed> newestFirst = new ArrayDeque<>();

        Chunk parse(byte[] bytes, int from, int to) {
            for (Parsed known : newestFirst) {
                if (Arrays.equals(bytes, from, to, known.bytes, 0, known.bytes.length)) {
                    return known.chunk;
                }
            }
            if (newestFirst.size() == REMEMBERED) {
                newestFirst.removeLast();
            }
            Chunk chunk = of(new String(bytes, from, to - from, StandardCharsets.UTF_8));
            newestFirst.addFirst(new Parsed(Arrays.copyOfRange(bytes, from, to), chunk));
            return chunk;
        }
    }

    private static Chunk of(String text) {
        List<String> changes = new ArrayList<>();
        long digest = 0;
        int covered = -1;
        for (String line : text.lines().toList()) {
            if (line.startsWith("{\"type\":\"change\"")) {
                changes.add(line);
                digest += line.hashCode();
            } else if (line.startsWith("{\"type\":\"progress\"")) {
                covered = changes.size();
            } else {
                assertThat(line).startsWith("{\"type\":\"columns\"");
            }
        }
        return new Chunk(changes, digest, covered);
    }
}
