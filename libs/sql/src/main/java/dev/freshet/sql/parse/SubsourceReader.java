package dev.freshet.sql.parse;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.SqlText;
import dev.freshet.model.command.Transformation;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Select;
import java.util.ArrayList;
import java.util.List;

/** Reads a subsource's definition from its query, which is a select list and a condition over one table. */
final class SubsourceReader {
    private static final String FORM =
            "The form is CREATE SUBSOURCE name AS SELECT expression [AS name], ... FROM source.[schema.]table [WHERE condition].";

    private final Characters text;

    SubsourceReader(Characters text) {
        this.text = text;
    }

    Command read(QualifiedName name, SqlParser.CreateSubsourceContext statement, IfTaken ifTaken) {
        SqlParser.QueryContext tree = statement.query();
        Query whole = new QueryReader().read(tree);
        if (!whole.with().isEmpty() || !(whole.body() instanceof Select query)) {
            throw unsupported("WITH, VALUES or a set operation", whole.position());
        }

        if (query.distinct()
                || !query.distinctOn().isEmpty()
                || query.grouping().written()
                || !query.windows().isEmpty()
                || !whole.ordering().equals(Query.Ordering.NONE)) {
            throw unsupported("DISTINCT, GROUP BY, WINDOW, ORDER BY or LIMIT", whole.position());
        }
        if (query.items().isEmpty()
                || query.from().size() != 1
                || !(query.from().get(0) instanceof FromItem.Named from)
                || from.name().size() < 2
                || from.name().size() > 3) {
            int position = query.from().isEmpty()
                    ? whole.position()
                    : query.from().get(0).position();
            throw Refusals.invalid("a subsource selects columns from one source.table or source.schema.table", position)
                    .withHint(FORM);
        }
        if (!(tree.queryBody() instanceof SqlParser.SelectContext select)) {
            throw unsupported("a query in parentheses", Trees.position(tree));
        }
        List<ColumnExport> columns = new ArrayList<>();
        for (SqlParser.SelectItemContext item : select.selectItem()) {
            columns.add(
                    item.STAR() != null
                            ? ColumnExport.STAR
                            : new ColumnExport(
                                    written(item.expression()),
                                    query.items().get(columns.size()).alias()));
        }
        Options options = Options.of(
                statement.optionList(),
                "on_error",
                "partitions",
                "partition_by",
                "retain",
                "envelope",
                "key_format",
                "value_format");
        List<String> parts = from.name();
        return new Command.CreateSubsource(
                name,
                parts.get(0),
                new QualifiedName(
                        parts.size() == 3 ? parts.get(1) : UpstreamTable.NO_SCHEMA, parts.get(parts.size() - 1)),
                columns,
                select.where == null ? null : written(select.where),
                statement.transformation() == null ? null : transformation(statement.transformation()),
                options(options),
                options.retention().orElse(null),
                ifTaken);
    }

    private static SubsourceOptions options(Options options) {
        return new SubsourceOptions(
                options.choice("on_error", OnError.class).orElse(OnError.FAIL),
                options.integer("partitions", 1, SubsourceOptions.MAX_PARTITIONS)
                        .orElse(1),
                options.name("partition_by").orElse(null),
                Decoding.stated(
                        options.choice("envelope", Decoding.Envelope.class).orElse(null),
                        options.choice("key_format", Decoding.Format.class).orElse(null),
                        options.choice("value_format", Decoding.Format.class).orElse(null)));
    }

    private static Transformation transformation(SqlParser.TransformationContext tree) {
        return new Transformation(
                tree.name().getText(),
                new Options(tree.option()).texts(),
                tree.returned().stream()
                        .map(column -> new Field(column.name().getText(), TypeReader.read(column.typeName())))
                        .toList());
    }

    private SqlText written(SqlParser.ExpressionContext expression) {
        int start = expression.getStart().getStartIndex();
        return new SqlText(text.slice(start, expression.getStop().getStopIndex() + 1), start);
    }

    static FreshetException unsupported(String what, int position) {
        return Refusals.unsupported("in a subsource, " + what, position)
                .withHint(FORM + " A materialized view over it can do the rest.");
    }
}
