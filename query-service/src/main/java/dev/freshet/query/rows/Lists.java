package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.ArrayList;
import java.util.List;

/** PostgREST's lists: items between commas, where double quotes protect commas and a backslash protects a quote. */
final class Lists {
    private Lists() {}

    /** The items, without their quotes. Empty text has none. */
    static List<String> split(String text) {
        List<String> items = new ArrayList<>();
        StringBuilder item = new StringBuilder();
        boolean quoted = false;
        int index = 0;
        while (index < text.length()) {
            char next = text.charAt(index++);
            if (next == '"') {
                quoted = !quoted;
            } else if (next == '\\' && quoted && index < text.length()) {
                item.append(text.charAt(index++));
            } else if (next == ',' && !quoted) {
                items.add(item.toString());
                item.setLength(0);
            } else {
                item.append(next);
            }
        }
        if (quoted) {
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER, "the list " + text + " has a quote that is not closed");
        }
        if (!text.isEmpty()) {
            items.add(item.toString());
        }
        return items;
    }
}
