package dev.freshet.ingest.mysql.history;

import java.util.List;

/**
 * A piece of a statement.
 *
 * @param text without its quotes and escapes
 * @param inner what a group has between its parentheses
 */
record Token(Kind kind, String text, List<Token> inner) {
    enum Kind {
        /** A keyword, a bare name or a number. */
        WORD,
        /** A name or a string. */
        QUOTED,
        SYMBOL,
        GROUP
    }

    Token(Kind kind, String text) {
        this(kind, text, List.of());
    }

    /** Whether it is this keyword or symbol. */
    boolean is(String word) {
        return kind != Kind.QUOTED && text.equalsIgnoreCase(word);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED;
    }
}
