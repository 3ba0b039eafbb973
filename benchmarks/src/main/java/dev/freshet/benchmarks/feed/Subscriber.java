package dev.freshet.benchmarks.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one connection to a feed has received, and when. One thread feeds it. */
final class Subscriber {
    private final Chunk.Parser parser;
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private @Nullable List<String> transcript;

    private final StringBuilder head = new StringBuilder();
    private boolean inBody;
    private int chunkSize;
    private int chunkLeft;

    private long digest;
    private volatile boolean started;
    private int changes;
    private volatile int covered;
    /** For each change in turn, when the progress line that covers it came. */
    private long[] arrivalNanos = {};

    Subscriber(Chunk.Parser parser) {
        this.parser = parser;
    }

    /** Starts its tally anew. If there is a transcript, each change line is added to it. */
    synchronized void expect(int expectedChanges, @Nullable List<String> newTranscript) {
        arrivalNanos = new long[expectedChanges];
        transcript = newTranscript;
        digest = 0;
        changes = 0;
        covered = 0;
    }

    /** Takes the next bytes of a chunked HTTP response. */
    synchronized void receive(byte[] bytes, int length, long nanos) {
        for (int at = 0; at < length; ) {
            if (!inBody) {
                receiveHead(bytes[at++]);
            } else if (chunkLeft == 0) {
                receiveChunkSize(bytes[at++]);
            } else {
                int end = Math.min(length, at + chunkLeft);
                chunkLeft -= end - at;
                receiveBody(bytes, at, end, nanos);
                at = end;
            }
        }
    }

    boolean hasStarted() {
        return started;
    }

    boolean hasEverything() {
        return covered == arrivalNanos.length;
    }

    /** The same for the same change lines, in any order. */
    long digest() {
        return digest;
    }

    long arrivalNanos(int change) {
        return arrivalNanos[change];
    }

    private void receiveHead(byte next) {
        head.append((char) next);
        inBody = next == '\n' && head.toString().endsWith("\r\n\r\n");
        if (inBody) {
            assertThat(head).startsWith("HTTP/1.1 200").containsIgnoringCase("chunked");
        }
    }

    /** The line end that follows a chunk reads as a size of nothing. */
    private void receiveChunkSize(byte next) {
        if (next == '\n') {
            chunkLeft = chunkSize;
            chunkSize = 0;
        } else if (next != '\r') {
            chunkSize = 16 * chunkSize + Character.digit(next, 16);
        }
    }

    private void receiveBody(byte[] bytes, int from, int to, long nanos) {
        if (chunkLeft == 0 && partial.size() == 0) {
            tally(parser.parse(bytes, from, to), nanos);
            return;
        }
        partial.write(bytes, from, to - from);
        if (chunkLeft == 0) {
            tally(parser.parse(partial.toByteArray(), 0, partial.size()), nanos);
            partial.reset();
        }
    }

    private void tally(Chunk chunk, long nanos) {
        if (chunk.covered() >= 0) {
            Arrays.fill(arrivalNanos, covered, changes + chunk.covered(), nanos);
            covered = changes + chunk.covered();
            started = true;
        }
        changes += chunk.changes().size();
        digest += chunk.digest();
        if (transcript != null) {
            transcript.addAll(chunk.changes());
        }
    }
}
