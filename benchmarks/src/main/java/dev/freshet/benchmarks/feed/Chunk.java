package dev.freshet.benchmarks.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What one chunk of a feed's response says. It holds whole lines.
 *
 * @param digest the same for the same change lines, in any order
 * @param covered how many of the changes come before its last progress line; -1 if it has none
 */
record Chunk(List<String> changes, long digest, int covered) {
    /** Parses a chunk only if it differs from the last, as the clients take their CPU time from the server. */
    static final class Parser {
        private byte[] lastBytes = {};
        private Chunk last = of("");

        Chunk parse(byte[] bytes, int from, int to) {
            if (!Arrays.equals(bytes, from, to, lastBytes, 0, lastBytes.length)) {
                lastBytes = Arrays.copyOfRange(bytes, from, to);
                last = of(new String(lastBytes, StandardCharsets.UTF_8));
            }
            return last;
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
