package dev.freshet.sql.parse;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Parses SQL. Any thread may call it, and every failure is a {@link FreshetException}. */
public final class Statements {
    /** The longest request, in UTF-16 units. */
    public static final int MAX_LENGTH = 1_000_000;

    private Statements() {}

    /** The statements of a request, in order. There are none if it holds only comments and semicolons. */
    public static List<Statement> parse(String sql) {
        return parse(sql, 0);
    }

    /** Parses a view's query, which stood {@code offset} characters into its request. */
    public static Query parseQuery(String sql, int offset) {
        List<Statement> statements = parse(sql, offset);
        if (statements.size() == 1 && statements.get(0) instanceof Query query) {
            return query;
        }
        throw Refusals.invalid("expected exactly one query", offset + 1);
    }

    private static List<Statement> parse(String sql, int offset) {
        if (sql.length() > MAX_LENGTH) {
            throw new FreshetException(ErrorCode.TOO_LARGE, "the SQL is longer than " + MAX_LENGTH + " characters")
                    .withHint("Send fewer statements at once, and pass long values as parameters.");
        }
        Characters text = new Characters(sql, offset);
        Scanner scanner = new Scanner(text);
        List<Statement> statements = new ArrayList<>();
        List<Token> tokens = new ArrayList<>();
        Token token;
        do {
            token = scanner.next();
            if (token.getType() != SqlParser.SEMICOLON && token.getType() != Token.EOF) {
                tokens.add(token);
            } else if (!tokens.isEmpty()) {
                CommonToken end = new CommonToken(token);
                end.setType(Token.EOF);
                tokens.add(end);
                statements.add(read(tokens, text));
                tokens = new ArrayList<>();
            }
        } while (token.getType() != Token.EOF);
        return List.copyOf(statements);
    }

    private static Statement read(List<Token> tokens, Characters text) {
        Opening opening = new Opening(tokens);
        opening.refuseIfUnsupported();
        return new StatementReader(text).visit(BoundedParser.parse(tokens, opening::syntaxError));
    }
}
