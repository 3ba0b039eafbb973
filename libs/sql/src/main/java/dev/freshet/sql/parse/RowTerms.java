package dev.freshet.sql.parse;

import dev.freshet.model.command.SqlText;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;

/** Parses and rewrites the text of an expression over one row, which has no subquery and no parameter. */
public final class RowTerms {
    private static final String SELECT = "SELECT ";

    private final Characters text;
    private final SqlParser.ExpressionContext tree;
    private final List<SqlParser.ColumnNameContext> references = new ArrayList<>();

    private RowTerms(SqlText written) {
        text = new Characters(SELECT + written.sql(), Math.max(0, written.offset() - SELECT.length()));
        tree = first(Statements.trees(text).get(0));
        collect(tree);
    }

    public static RowTerms parse(SqlText written) {
        return new RowTerms(written);
    }

    public Term term() {
        return new QueryReader().terms().visit(tree);
    }

    /** The columns that it names, in the order of the text. */
    public List<Term.ColumnName> columns() {
        return references.stream().map(RowTerms::column).toList();
    }

    /** The text, with each reference to a column replaced by the SQL that {@code spelling} gives for its name. */
    public String respelled(UnaryOperator<String> spelling) {
        StringBuilder sql = new StringBuilder();
        int copied = tree.getStart().getStartIndex();
        for (SqlParser.ColumnNameContext reference : references) {
            String before = text.slice(copied, reference.getStart().getStartIndex());
            copied = reference.getStop().getStopIndex() + 1;
            // A name that loses its quotes must not run into a word beside it.
            boolean follows = !before.isEmpty() && Characters.isLetter(before.charAt(before.length() - 1));
            text.seek(copied);
            sql.append(before)
                    .append(follows ? " " : "")
                    .append(spelling.apply(column(reference).name()))
                    .append(Characters.isLetter(text.peek()) ? " " : "");
        }
        return sql + text.slice(copied, tree.getStop().getStopIndex() + 1);
    }

    private static SqlParser.ExpressionContext first(SqlParser.StatementContext statement) {
        SqlParser.QueryContext query = ((SqlParser.QueryStatementContext) statement).query();
        return ((SqlParser.SelectContext) query.queryBody()).selectItem(0).expression();
    }

    private void collect(ParseTree part) {
        if (part instanceof SqlParser.QueryContext query) {
            throw SubsourceReader.unsupported("a subquery", Trees.position(query));
        } else if (part instanceof SqlParser.ColumnNameContext reference) {
            references.add(reference);
        } else if (part instanceof ParserRuleContext rule) {
            if (rule.getStart().getType() == SqlParser.PARAMETER) {
                throw SubsourceReader.unsupported("a parameter", Trees.position(rule));
            }
            for (int child = 0; child < rule.getChildCount(); child++) {
                collect(rule.getChild(child));
            }
        }
    }

    private static Term.ColumnName column(SqlParser.ColumnNameContext reference) {
        if (new PrimaryReader(new QueryReader().terms()).visit(reference) instanceof Term.ColumnName column) {
            return column;
        }
        throw SubsourceReader.unsupported("a star with a table's name", Trees.position(reference));
    }
}
