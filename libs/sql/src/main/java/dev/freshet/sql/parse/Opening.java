package dev.freshet.sql.parse;

import dev.freshet.columns.error.FreshetException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** What a statement's first words tell before it is parsed. */
final class Opening {
    private static final int MAX_WORDS = 5;
    private static final Pattern WRITES = Pattern.compile("(INSERT|UPDATE|DELETE|MERGE|TRUNCATE|COPY)\\b");
    private static final Pattern PLAIN_VIEWS = Pattern.compile("(CREATE|DROP) VIEW\\b");
    private static final Pattern OTHERS = Pattern.compile("""
            (REFRESH|BEGIN|START|COMMIT|ROLLBACK|SET|RESET|GRANT|REVOKE|VACUUM|ANALYZE|CALL|DO\
            |PREPARE|EXECUTE|DECLARE|LISTEN|NOTIFY|COMMENT|LOCK\
            |CREATE (UNIQUE INDEX|TEMP|TEMPORARY)\
            |(CREATE|DROP|ALTER) (TABLE|FUNCTION|TYPE|SEQUENCE|TRIGGER|EXTENSION|DATABASE|ROLE|USER)\
            |ALTER (VIEW|SCHEMA|SECRET)\
            |SHOW CREATE (TABLE|VIEW|SECRET|SCHEMA)|SHOW (?!CREATE\\b)\\w+)\\b""");

    /** A misplaced quote in these can turn part of a password into any kind of token. */
    private static final Map<String, String> FORMS_WITH_SECRETS = Map.of(
            "SECRET",
            "CREATE SECRET name AS 'value'",
            "SOURCE",
            "CREATE SOURCE name FROM POSTGRES 'url' [WITH (password = SECRET name)]"
                    + " [FOR ALL TABLES | FOR TABLES (table [AS name], ...)] [INTO schema]");

    private final List<String> words;
    private final int position;

    Opening(List<Token> tokens) {
        List<String> first = tokens.stream()
                .limit(MAX_WORDS)
                .takeWhile(Keywords::isWord)
                .map(Trees::upper)
                .toList();
        // OR REPLACE does not change what kind of statement it is.
        this.words = List.of(String.join(" ", first)
                .replaceFirst("^CREATE OR REPLACE", "CREATE")
                .split(" ", -1));
        this.position = Trees.position(tokens.get(0));
    }

    void refuseIfUnsupported() {
        String start = String.join(" ", words);
        Matcher match = WRITES.matcher(start);
        if (match.lookingAt()) {
            throw Refusals.unsupported(match.group(), position)
                    .withHint("Freshet only reads. Change the rows in the upstream database.");
        }
        if (match.usePattern(PLAIN_VIEWS).lookingAt()) {
            throw Refusals.unsupported(match.group(), position).withHint("Use " + words.get(0) + " MATERIALIZED VIEW.");
        }
        if (match.usePattern(OTHERS).lookingAt()) {
            throw Refusals.unsupported(match.group(), position);
        }
    }

    FreshetException syntaxError(Token near) {
        String form = words.size() > 1 && words.get(0).equals("CREATE") ? FORMS_WITH_SECRETS.get(words.get(1)) : null;
        if (form == null) {
            return Refusals.syntax(near);
        }
        return Refusals.syntax("syntax error in CREATE " + words.get(1), Trees.position(near))
                .withHint("The form is " + form + ". Double a quote inside a string.");
    }
}
