package dev.freshet.ingest.mysql.history;

import dev.freshet.ingest.mysql.binlog.Query;
import dev.freshet.ingest.mysql.history.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Splits a statement into tokens. It never fails, since the server has accepted the statement. */
final class Lexer {
    private final Query query;
    private final String text;
    private final Deque<List<Token>> enclosing = new ArrayDeque<>();
    private List<Token> tokens = new ArrayList<>();
    private boolean inCodeComment;
    private int at;

    private Lexer(Query query) {
        this.query = query;
        this.text = query.text();
    }

    static List<Token> split(Query query) {
        Lexer lexer = new Lexer(query);
        while (lexer.at < lexer.text.length()) {
            lexer.next();
        }
        while (!lexer.enclosing.isEmpty()) {
            lexer.closeGroup();
        }
        return lexer.tokens;
    }

    private void next() {
        if (skipComment()) {
            return;
        }
        int start = at;
        char first = text.charAt(at++);
        if (first == '`' || first == '\'' || first == '"') {
            tokens.add(new Token(Kind.QUOTED, quoted(first)));
        } else if (isWordPart(first)) {
            while (at < text.length() && isWordPart(text.charAt(at))) {
                at++;
            }
            tokens.add(new Token(Kind.WORD, text.substring(start, at)));
        } else if (first == '(') {
            enclosing.push(tokens);
            tokens = new ArrayList<>();
        } else if (first == ')' && !enclosing.isEmpty()) {
            closeGroup();
        } else if (first > ' ' && first != ';') {
            tokens.add(new Token(Kind.SYMBOL, String.valueOf(first)));
        }
    }

    private boolean skipComment() {
        if (text.startsWith("/*!", at) || text.startsWith("/*M!", at)) {
            // This is code. If its version was too high for the server, the binlog has it as a plain comment.
            skipPast("!");
            while (at < text.length() && Character.isDigit(text.charAt(at))) {
                at++;
            }
            inCodeComment = true;
        } else if (inCodeComment && text.startsWith("*/", at)) {
            at += 2;
            inCodeComment = false;
        } else if (text.startsWith("/*", at)) {
            at += 2;
            skipPast("*/");
        } else if (text.startsWith("#", at)
                || (text.startsWith("--", at) && (at + 2 == text.length() || text.charAt(at + 2) <= ' '))) {
            skipPast("\n");
        } else {
            return false;
        }
        return true;
    }

    private void skipPast(String end) {
        int found = text.indexOf(end, at);
        at = found < 0 ? text.length() : found + end.length();
    }

    private String quoted(char quote) {
        StringBuilder value = new StringBuilder();
        while (at < text.length()) {
            char next = text.charAt(at++);
            boolean more = at < text.length();
            if (next == '\\' && more && query.escapesWithin(quote)) {
                value.append(unescape(text.charAt(at++)));
            } else if (next != quote) {
                value.append(next);
            } else if (more && text.charAt(at) == quote) {
                value.append(text.charAt(at++));
            } else {
                break;
            }
        }
        return value.toString();
    }

    private void closeGroup() {
        Token group = new Token(Kind.GROUP, "(", tokens);
        tokens = enclosing.pop();
        tokens.add(group);
    }

    private static String unescape(char escaped) {
        int control = "0bnrtZ".indexOf(escaped);
        if (control >= 0) {
            return String.valueOf("\0\b\n\r\t\032".charAt(control));
        }
        return (escaped == '%' || escaped == '_' ? "\\" : "") + escaped;
    }

    private static boolean isWordPart(char character) {
        return character > 0x7F || character == '_' || character == '$' || Character.isLetterOrDigit(character);
    }
}
