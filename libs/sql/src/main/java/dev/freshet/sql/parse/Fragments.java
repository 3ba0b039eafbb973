package dev.freshet.sql.parse;

import dev.freshet.columns.type.Type;
import dev.freshet.model.command.SqlText;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Reads SQL that is given apart from any statement. A fragment must be one query, expression or type and nothing more,
 * and loses the comments and semicolons around it, so it means the same wherever it is written.
 */
public final class Fragments {
    private Fragments() {}

    public static SqlText query(SqlText text) {
        return written(text, whole("", text, SqlParser.QueryContext.class, "query"));
    }

    public static SqlText expression(SqlText text) {
        return written(text, whole("SELECT WHERE ", text, SqlParser.ExpressionContext.class, "expression"));
    }

    public static Type type(SqlText text) {
        return TypeReader.read(whole("SELECT NULL::", text, SqlParser.TypeNameContext.class, "type"));
    }

    /** Parses a statement whose {@code opening} leaves room for the fragment, which must reach to the end. */
    private static <T extends ParserRuleContext> T whole(String opening, SqlText text, Class<T> rule, String what) {
        Statements.requireShort(text.sql());
        List<SqlParser.StatementContext> statements =
                Statements.trees(new Characters(opening + text.sql(), text.offset() - opening.length()));
        return statements.stream()
                .flatMap(statement -> first(statement, rule)
                        .filter(part -> statements.size() == 1
                                && part.getStop().equals(statement.getStop())
                                && (!opening.isEmpty() || part.getStart().equals(statement.getStart())))
                        .stream())
                .findAny()
                .orElseThrow(() -> Refusals.invalid("expected exactly one " + what, text.offset() + 1));
    }

    private static <T extends ParserRuleContext> Optional<T> first(ParserRuleContext tree, Class<T> rule) {
        return rule.isInstance(tree)
                ? Optional.of(rule.cast(tree))
                : tree.getRuleContexts(ParserRuleContext.class).stream()
                        .map(child -> first(child, rule))
                        .flatMap(Optional::stream)
                        .findFirst();
    }

    private static SqlText written(SqlText text, ParserRuleContext part) {
        int start = part.getStart().getStartIndex();
        return new SqlText(
                new Characters(text.sql(), text.offset())
                        .slice(start, part.getStop().getStopIndex() + 1),
                start);
    }
}
