package dev.freshet.sql.parse;

import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Target;
import java.util.List;

/** Reads what an alias stands for. */
final class TargetReader {
    private TargetReader() {}

    static Target read(SqlParser.TargetContext tree) {
        if (tree.qualifiedName() != null) {
            return Target.one(StatementReader.qualified(tree.qualifiedName()));
        }
        if (tree.ANY() != null) {
            return Target.any(
                    names(tree.members(0)),
                    Options.of(tree.optionList(), "max_staleness")
                            .duration("max_staleness")
                            .orElse(Target.DEFAULT_MAX_STALENESS));
        }
        if (tree.ALL() != null) {
            return Target.all(names(tree.members(0)), missingColumns(Options.of(tree.optionList(), "missing_columns")));
        }
        Options options = Options.of(tree.optionList(), "boundary", "missing_columns");
        Target.Extreme extreme =
                options.choice("boundary", Target.Extreme.class).orElse(Target.Extreme.MAX);
        String at = tree.at == null ? null : (tree.MINUS() == null ? "" : "-") + tree.at.getText();
        return Target.history(
                names(tree.history),
                names(tree.live),
                missingColumns(options),
                new Target.Boundary(tree.name().getText(), extreme, at));
    }

    private static Target.MissingColumns missingColumns(Options options) {
        return options.choice("missing_columns", Target.MissingColumns.class).orElse(Target.MissingColumns.NULL);
    }

    private static List<QualifiedName> names(SqlParser.MembersContext members) {
        return members.qualifiedName().stream().map(StatementReader::qualified).toList();
    }
}
