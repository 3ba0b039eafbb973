package dev.freshet.sql.oracle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A file of statements, each ending its last line with a semicolon. Comments of these forms apply to the next one:
 *
 * <ul>
 *   <li>{@code -- parameters: 1 | null | a}: it is read with these values. Repeat the line for further reads.
 *   <li>{@code -- seeks: orders(customer_id, placed)}: its plan seeks by just these columns.
 *   <li>{@code -- ordered}: it orders its rows fully, so their order is compared too.
 *   <li>{@code -- read only}: it cannot be a view. Parameters imply this.
 * </ul>
 */
final class Script {
    record Entry(String place, String sql, List<String> comments) {
        List<List<String>> parameterSets() {
            List<List<String>> sets = directive("parameters").stream()
                    .map(line -> Arrays.stream(line.split(" \\| "))
                            .map(value -> value.equals("null") ? null : value)
                            .toList())
                    .toList();
            return sets.isEmpty() ? List.of(List.of()) : sets;
        }

        List<String> seeks() {
            return directive("seeks");
        }

        boolean isOrdered() {
            return comments.contains("ordered");
        }

        boolean isView() {
            return !comments.contains("read only") && !hasParameters();
        }

        boolean hasParameters() {
            return !directive("parameters").isEmpty();
        }

        private List<String> directive(String name) {
            return comments.stream()
                    .filter(comment -> comment.startsWith(name + ": "))
                    .map(comment -> comment.substring(name.length() + 2))
                    .toList();
        }
    }

    private Script() {}

    static List<Entry> read(Path file) throws IOException {
        List<Entry> entries = new ArrayList<>();
        List<String> comments = new ArrayList<>();
        List<String> sql = new ArrayList<>();
        List<String> lines = Files.readAllLines(file);
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            if (line.startsWith("--")) {
                comments.add(line.substring(2).strip());
            } else if (line.endsWith(";")) {
                sql.add(line.substring(0, line.length() - 1));
                String place = file.getFileName() + ":" + (index + 2 - sql.size());
                entries.add(new Entry(place, String.join("\n", sql), List.copyOf(comments)));
                comments.clear();
                sql.clear();
            } else if (!line.isBlank()) {
                sql.add(line);
            }
        }
        if (!sql.isEmpty()) {
            throw new IllegalArgumentException(file + " does not end with a semicolon");
        }
        return entries;
    }
}
