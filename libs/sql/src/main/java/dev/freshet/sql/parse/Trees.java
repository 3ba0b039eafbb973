package dev.freshet.sql.parse;

import dev.freshet.sql.parse.SqlParser.NameContext;
import dev.freshet.sql.parse.SqlParser.NameListContext;
import dev.freshet.sql.parse.SqlParser.QualifiedNameContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Names and positions out of parse trees. */
final class Trees {
    private Trees() {}

    static int position(Token token) {
        return token.getStartIndex() + 1;
    }

    static int position(ParseTree tree) {
        return position(tree instanceof TerminalNode leaf ? leaf.getSymbol() : ((ParserRuleContext) tree).getStart());
    }

    static String upper(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    static List<String> parts(QualifiedNameContext name) {
        List<String> parts = new ArrayList<>();
        parts.add(name.name().getText());
        name.label().forEach(label -> parts.add(label.getText()));
        return List.copyOf(parts);
    }

    static List<String> names(@Nullable NameListContext list) {
        return list == null
                ? List.of()
                : list.name().stream().map(NameContext::getText).toList();
    }
}
