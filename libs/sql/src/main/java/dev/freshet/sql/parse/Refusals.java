package dev.freshet.sql.parse;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** The ways in which reading a statement fails. */
final class Refusals {
    private Refusals() {}

    static FreshetException syntax(String detail, int position) {
        return new FreshetException(ErrorCode.SYNTAX_ERROR, detail).at(position);
    }

    static FreshetException syntax(Token near) {
        String place = switch (near.getType()) {
            case Token.EOF -> "at end of input";
            case SqlParser.STRING -> "at or near a string";
            default -> "at or near \"" + near.getText() + "\"";
        };
        return syntax("syntax error " + place, Trees.position(near));
    }

    static FreshetException invalid(String detail, int position) {
        return new FreshetException(ErrorCode.INVALID_STATEMENT, detail).at(position);
    }

    static FreshetException unsupported(String what, int position) {
        return new FreshetException(ErrorCode.UNSUPPORTED, what + " is not supported").at(position);
    }

    static FreshetException unsupported(String what, ParseTree where) {
        return unsupported(what, Trees.position(where));
    }

    /** Refuses an optional part of a statement if it was written. */
    static void refuse(@Nullable ParseTree part, String what) {
        if (part != null) {
            throw unsupported(what, part);
        }
    }

    static FreshetException tooDeep(int position) {
        return new FreshetException(ErrorCode.TOO_LARGE, "the statement is nested too deeply")
                .withHint("Use fewer levels of parentheses and subqueries, and shorter chains of operators or joins.")
                .at(position);
    }
}
