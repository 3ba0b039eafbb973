package dev.freshet.ingest.mysql.value;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column, as {@code information_schema} has it.
 *
 * @param dataType such as {@code int}; {@code json} also for MariaDB's {@code longtext} that is checked to be JSON
 * @param columnType such as {@code int(10) unsigned} or {@code enum('a','b')}
 * @param charset null unless it holds text
 * @param generated whether it is computed from other columns
 * @param virtual whether it is computed when it is read
 */
public record MysqlColumn(
        String name,
        String dataType,
        String columnType,
        @Nullable String charset,
        boolean generated,
        boolean virtual) {
    private static final Pattern NUMBERS = Pattern.compile("\\w+\\((\\d+)(?:,(\\d+))?\\)");

    boolean unsigned() {
        return columnType.contains("unsigned");
    }

    /** The length or precision; 0 if there is none. */
    int size() {
        return number(1);
    }

    int scale() {
        return number(2);
    }

    /** An enum's or set's labels, which the server spells as SQL strings. */
    public List<String> labels() {
        List<String> labels = new ArrayList<>();
        int at = columnType.indexOf('(') + 1;
        while (columnType.startsWith("'", at)) {
            StringBuilder label = new StringBuilder();
            at++;
            while (columnType.charAt(at) != '\'' || columnType.startsWith("''", at)) {
                char next = columnType.charAt(at++);
                label.append(next == '\'' || next == '\\' ? unescape(columnType.charAt(at++)) : next);
            }
            labels.add(label.toString());
            at += "',".length();
        }
        return labels;
    }

    public MysqlColumn withLabels(List<String> labels) {
        String spelled = labels.stream()
                .map(label -> "'" + label.replace("\\", "\\\\").replace("'", "''") + "'")
                .collect(Collectors.joining(",", dataType + "(", ")"));
        return new MysqlColumn(name, dataType, spelled, charset, generated, virtual);
    }

    private int number(int place) {
        Matcher numbers = NUMBERS.matcher(columnType);
        return numbers.lookingAt() && numbers.group(place) != null ? Integer.parseInt(numbers.group(place)) : 0;
    }

    private static char unescape(char letter) {
        return switch (letter) {
            case '0' -> '\0';
            case 'n' -> '\n';
            case 'r' -> '\r';
            default -> letter;
        };
    }
}
