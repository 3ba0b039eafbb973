package dev.freshet.benchmarks.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What one connection to a feed has received, and when. It shares the machine with the server, so it does no more for a
 * change than add up its checksum. One thread feeds it.
 */
final class Subscriber {
    private static final byte[] CHANGE = "{\"type\":\"change\"".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] PROGRESS = "{\"type\":\"progress\"".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] COLUMNS = "{\"type\":\"columns\"".getBytes(StandardCharsets.US_ASCII);

    private final CRC32C checksum = new CRC32C();
    private @Nullable List<String> transcript;
    private final byte[] line = new byte[4096];
    private int lineLength;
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
                receiveBody(bytes, at, end, nanos);
                chunkLeft -= end - at;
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
        while (from < to) {
            int end = from;
            while (end < to && bytes[end] != '\n') {
                end++;
            }
            System.arraycopy(bytes, from, line, lineLength, end - from);
            lineLength += end - from;
            if (end < to) {
                endLine(nanos);
            }
            from = end + 1;
        }
    }

    private void endLine(long nanos) {
        if (lineIs(CHANGE)) {
            checksum.reset();
            checksum.update(line, 0, lineLength);
            digest += checksum.getValue();
            changes++;
            if (transcript != null) {
                transcript.add(lineText());
            }
        } else if (lineIs(PROGRESS)) {
            Arrays.fill(arrivalNanos, covered, changes, nanos);
            covered = changes;
            started = true;
        } else if (!lineIs(COLUMNS)) {
            throw new IllegalStateException("a subscriber was sent " + lineText());
        }
        lineLength = 0;
    }

    private boolean lineIs(byte[] start) {
        return Arrays.equals(line, 0, Math.min(lineLength, start.length), start, 0, start.length);
    }

    private String lineText() {
        return new String(line, 0, lineLength, StandardCharsets.UTF_8);
    }
}
