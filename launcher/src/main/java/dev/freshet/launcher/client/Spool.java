package dev.freshet.launcher.client;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lines that wait their turn. One time can hold a whole relation, so all but the last megabyte go to a temporary file. */
final class Spool implements AutoCloseable {
    private static final int CHARACTERS_IN_MEMORY = 1 << 20;

    private final StringBuilder newest = new StringBuilder();
    private @Nullable FileChannel oldest;

    void add(String line) {
        newest.append(line).append('\n');
        if (newest.length() < CHARACTERS_IN_MEMORY) {
            return;
        }
        try {
            if (oldest == null) {
                oldest = FileChannel.open(Files.createTempFile("freshet-watch-", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            Channels.newOutputStream(oldest).write(newest.toString().getBytes(StandardCharsets.UTF_8));
            newest.setLength(0);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Hands over the lines in order, and forgets them. */
    void drain(Consumer<String> consumer) {
        if (oldest != null) {
            try (BufferedReader file =
                    new BufferedReader(Channels.newReader(oldest.position(0), StandardCharsets.UTF_8))) {
                for (String line = file.readLine(); line != null; line = file.readLine()) {
                    consumer.accept(line);
                }
            } catch (IOException e) {
                throw failed(e);
            }
            oldest = null;
        }
        newest.toString().lines().forEach(consumer);
        newest.setLength(0);
    }

    @Override
    public void close() {
        try {
            if (oldest != null) {
                oldest.close();
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static FreshetException failed(IOException cause) {
        return new FreshetException(
                ErrorCode.INTERNAL, "cannot keep a large change in a temporary file: " + cause.getMessage(), cause);
    }
}
