package dev.freshet.launcher.client.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's history. All input can be recalled until the shell ends, and only what holds no secret is written. */
final class SavedHistory extends DefaultHistory {
    /** These go by the text and not by the grammar, and take too much rather than too little. */
    private static final List<Pattern> SECRETS = Stream.of(
                    // CREATE SECRET, but not the option "password = SECRET name"
                    "(?<!=\\s{0,9})\\bsecret\\b.*['$]",
                    // user:password@ in a URL, and in a string that lacks the scheme
                    "://[^\\s/]*:\\S*@",
                    "(?<!:):(?!//|:)[^'@]*+@",
                    // an option or a URL's parameter, and upstream's own statements when typed in the wrong shell
                    "password\\w*+\\s*+(=\\s*+(?!secret\\s)|['$])",
                    "\\bidentified\\b.*'")
            .map(pattern -> Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL))
            .toList();

    /** A mistyped statement may hide its secret from the patterns. */
    private static final Pattern QUOTED = Pattern.compile("['\"$]");

    private final Path file;
    private boolean lastWellFormed;

    SavedHistory(Path file) {
        this.file = file;
    }

    static boolean mayHoldSecret(String input, boolean wellFormed) {
        return (!wellFormed && QUOTED.matcher(input).find())
                || SECRETS.stream().anyMatch(secret -> secret.matcher(input).find());
    }

    /** Must follow each input, so that no other waits to be written. */
    void saveLast(boolean wellFormed) throws IOException {
        if (!Files.exists(file)) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        lastWellFormed = wellFormed;
        save();
    }

    @Override
    public boolean isPersistable(Entry entry) {
        return !mayHoldSecret(entry.line(), lastWellFormed);
    }
}
