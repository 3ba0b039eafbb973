package dev.freshet.sql.parse;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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

    /** How many words, values and symbols a text has, which decides the heap that parsing takes. It keeps none of them. */
    public static int countTokens(String sql) {
        requireShort(sql);
        Scanner scanner = new Scanner(new Characters(sql, 0));
        int count = 0;
        while (scanner.next().getType() != Token.EOF) {
            count++;
        }
        return count;
    }

    static void requireShort(String sql) {
        if (sql.length() > MAX_LENGTH) {
            throw new FreshetException(ErrorCode.TOO_LARGE, "the SQL is longer than " + MAX_LENGTH + " characters")
                    .withHint("Send fewer statements at once, and pass long values as parameters.");
        }
    }

    private static List<Statement> parse(String sql, int offset) {
        requireShort(sql);
        Characters text = new Characters(sql, offset);
        return parse(text, tree -> new StatementReader(text).visit(tree));
    }

    /** The parse trees of a text's statements. */
    static List<SqlParser.StatementContext> trees(Characters text) {
        return parse(text, tree -> tree);
    }

    private static <T> List<T> parse(Characters text, Function<SqlParser.StatementContext, T> reader) {
        Scanner scanner = new Scanner(text);
        List<T> statements = new ArrayList<>();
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
                statements.add(reader.apply(tree(tokens)));
                tokens = new ArrayList<>();
            }
        } while (token.getType() != Token.EOF);
        return List.copyOf(statements);
    }

    private static SqlParser.StatementContext tree(List<Token> tokens) {
        Opening opening = new Opening(tokens);
        opening.refuseIfUnsupported();
        return BoundedParser.parse(tokens, opening::syntaxError);
    }
}
