package dev.freshet.sql.parse;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** The grammar's keywords, taken from the grammar itself so that there is no second list. */
public final class Keywords {
    private static final Map<String, Integer> TYPES = new HashMap<>();
    private static final IntervalSet NAMES =
            SqlParser._ATN.nextTokens(SqlParser._ATN.ruleToStartState[SqlParser.RULE_name]);

    static {
        for (int type = SqlParser.ALL; type <= SqlParser.VOCABULARY.getMaxTokenType(); type++) {
            TYPES.put(SqlParser.VOCABULARY.getSymbolicName(type).toLowerCase(Locale.ROOT), type);
        }
    }

    private Keywords() {}

    /** Whether a word in lower case must be quoted to be a name. */
    public static boolean isReserved(String word) {
        return !NAMES.contains(tokenType(word));
    }

    static int tokenType(String word) {
        return TYPES.getOrDefault(word, SqlParser.IDENTIFIER);
    }

    /** Whether a token is a keyword or an unquoted identifier. */
    static boolean isWord(Token token) {
        return token.getType() == SqlParser.IDENTIFIER || token.getType() >= SqlParser.ALL;
    }
}
