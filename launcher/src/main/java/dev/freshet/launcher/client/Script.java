package dev.freshet.launcher.client;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL text divided into requests. The server takes one query, or any number of catalog statements as a transaction,
 * so each query is a request, and so is each unbroken series of other statements.
 *
 * @param complete whether the last statement has its semicolon, and no quote or comment is open
 */
record Script(String text, List<Request> requests, boolean complete) {
    private static final Pattern QUERY = Pattern.compile("(?i)\\(|(select|with|values|table|show|explain|verify)\\b");
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([\\p{L}_][\\p{L}\\d_]*)?\\$");
    private static final int OPEN = -1;

    /** The part of the text from {@code start} up to {@code end}. */
    record Request(int start, int end, boolean query) {}

    static Script of(String text) {
        List<Request> requests = new ArrayList<>();
        int start = OPEN;
        int end = 0;
        for (int index = 0; index < text.length(); ) {
            int next = endOfToken(text, index);
            boolean unclosed = next == OPEN;
            next = unclosed ? text.length() : next;
            if (text.charAt(index) == ';') {
                if (start != OPEN) {
                    add(requests, text, start, next);
                }
                start = OPEN;
            } else if (unclosed || !isBlank(text, index)) {
                start = start == OPEN ? index : start;
                end = next;
            }
            index = next;
        }
        if (start != OPEN) {
            add(requests, text, start, end);
        }
        return new Script(text, List.copyOf(requests), start == OPEN);
    }

    String sql(Request request) {
        return text.substring(request.start, request.end);
    }

    private static void add(List<Request> requests, String text, int start, int end) {
        boolean query = QUERY.matcher(text).region(start, end).lookingAt();
        int last = requests.size() - 1;
        if (!query && last >= 0 && !requests.get(last).query) {
            requests.set(last, new Request(requests.get(last).start, end, false));
        } else {
            requests.add(new Request(start, end, query));
        }
    }

    private static boolean isBlank(String text, int index) {
        return Character.isWhitespace(text.charAt(index))
                || text.startsWith("--", index)
                || text.startsWith("/*", index);
    }

    private static int endOfToken(String text, int index) {
        char first = text.charAt(index);
        if (text.startsWith("--", index)) {
            int newline = text.indexOf('\n', index);
            return newline < 0 ? text.length() : newline;
        }
        if (text.startsWith("/*", index)) {
            return endOfComment(text, index);
        }
        if (first == '\'' || first == '"') {
            return endOfQuote(text, index, false);
        }
        if (text.regionMatches(true, index, "e'", 0, 2)) {
            return endOfQuote(text, index + 1, true);
        }
        if (first == '$') {
            Matcher tag = DOLLAR_QUOTE.matcher(text).region(index, text.length());
            if (tag.lookingAt()) {
                int closing = text.indexOf(tag.group(), tag.end());
                return closing < 0 ? OPEN : closing + tag.group().length();
            }
        }
        int end = index + 1;
        if (Character.isLetter(first) || first == '_') {
            while (end < text.length() && Character.isJavaIdentifierPart(text.charAt(end))) {
                end++;
            }
        }
        return end;
    }

    private static int endOfQuote(String text, int opening, boolean backslashEscapes) {
        char quote = text.charAt(opening);
        int index = opening + 1;
        while (index < text.length()) {
            char character = text.charAt(index++);
            boolean doubled = character == quote && index < text.length() && text.charAt(index) == quote;
            if (doubled || (backslashEscapes && character == '\\')) {
                index++;
            } else if (character == quote) {
                return index;
            }
        }
        return OPEN;
    }

    private static int endOfComment(String text, int opening) {
        int depth = 0;
        int index = opening;
        while (index < text.length()) {
            int change = text.startsWith("/*", index) ? 1 : text.startsWith("*/", index) ? -1 : 0;
            index += change == 0 ? 1 : 2;
            depth += change;
            if (depth == 0) {
                return index;
            }
        }
        return OPEN;
    }
}
