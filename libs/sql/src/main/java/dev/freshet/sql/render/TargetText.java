package dev.freshet.sql.render;

import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.command.Durations;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What an alias stands for, as SQL. Options that have their default are left out. */
public final class TargetText {
    private TargetText() {}

    public static String render(Target target) {
        if (target.kind() == Target.Kind.ONE) {
            return Quoting.name(target.members().get(0));
        }
        StringBuilder sql = new StringBuilder(target.kind() + " " + names(target.members()));
        StringJoiner options = new StringJoiner(", ", " WITH (", ")").setEmptyValue("");
        Target.Boundary boundary = target.boundary();
        if (boundary != null) {
            sql.append(" LIVE " + names(target.live()) + " BOUNDARY ON " + Quoting.identifier(boundary.column()));
            if (boundary.at() != null) {
                sql.append(" AT " + Quoting.literal(boundary.at()));
            }
            if (boundary.extreme() == Target.Extreme.MIN) {
                options.add("boundary = 'min'");
            }
        }
        if (target.missingColumns() == Target.MissingColumns.SKIP_MEMBER) {
            options.add("missing_columns = 'skip_member'");
        }
        if (target.maxStaleness() != null && !target.maxStaleness().equals(Target.DEFAULT_MAX_STALENESS)) {
            options.add("max_staleness = " + Quoting.literal(Durations.format(target.maxStaleness())));
        }
        return sql.append(options).toString();
    }

    private static String names(List<QualifiedName> names) {
        return names.stream().map(Quoting::name).collect(Collectors.joining(", ", "(", ")"));
    }
}
