package dev.freshet.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;

/** The manual's shell commands that no {@link Guide} runs. {@code not-run.txt} names each in full, with the reason. */
final class NotRun {
    static final List<String> COMMANDS = read();

    /** These would reach whatever engine, cluster or registry the machine is set up for, or start the build again. */
    private static final Pattern BARRED =
            Pattern.compile("(^|[\\s(;&|])(docker|docker-compose|kubectl|helm|mvn|npm|npx|sudo) ");

    private NotRun() {}

    static boolean lists(String command) {
        return COMMANDS.contains(plain(command));
    }

    static boolean mustList(String command) {
        return BARRED.matcher(plain(command)).find();
    }

    /** Without its comment, and with single spaces. */
    static String plain(String command) {
        return command.replaceFirst("\\s+# .*", "").replaceAll("\\s+", " ").strip();
    }

    private static List<String> read() {
        try {
            return new ClassPathResource("not-run.txt", NotRun.class)
                    .getContentAsString(StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
