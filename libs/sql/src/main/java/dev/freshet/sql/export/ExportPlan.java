package dev.freshet.sql.export;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.model.catalog.Selection;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.command.SqlText;
import dev.freshet.model.upstream.GeneratedColumn;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.bind.RowBinder;
import dev.freshet.sql.parse.RowTerms;
import java.util.ArrayList;
import java.util.List;

/** A subsource's columns and condition, as expressions over the text in its mirror's rows. */
public record ExportPlan(List<Expression> columns, Expression filter) {
    public ExportPlan {
        columns = columns.stream().map(ExportPlan::canonical).toList();
        filter = canonical(filter);
    }

    public static ExportPlan of(UpstreamTable mirrored, Subsource subsource) {
        Selection selection = subsource.selection();
        List<Expression> operands = new ArrayList<>();
        for (String id : subsource.operandColumns()) {
            operands.add(
                    read(mirrored, id, selection.operands().get(operands.size()).type()));
        }
        RowBinder binder = new RowBinder("", selection.operands());
        List<Expression> columns = new ArrayList<>();
        for (Type type : Field.types(subsource.selected())) {
            String formula = selection.formulas().get(columns.size());
            columns.add(
                    formula == null
                            ? read(
                                    mirrored,
                                    subsource.shownColumn(columns.size()).orElseThrow(),
                                    type)
                            : over(
                                    operands,
                                    binder.value(
                                            RowTerms.parse(SqlText.of(formula)).term())));
        }
        String filter = selection.filter();
        return new ExportPlan(
                columns,
                filter == null
                        ? Expression.TRUE
                        : over(
                                operands,
                                binder.condition(
                                        RowTerms.parse(SqlText.of(filter)).term())));
    }

    /** Spells equal casts alike, so that subsources share them. Only a string's length tells an explicit one apart. */
    private static Expression canonical(Expression expression) {
        return Expressions.rewrite(expression, part -> {
            if (!(part instanceof Expression.Cast cast)) {
                return part;
            }
            boolean mayCut = cast.type().layout() == Layout.BYTES
                    && !cast.type().scalar().modifiers().isEmpty();
            return cast.operand().type().equals(cast.type())
                    ? cast.operand()
                    : new Expression.Cast(cast.operand(), cast.type(), cast.explicit() && mayCut);
        });
    }

    /** An upstream column as a pinned type. */
    private static Expression read(UpstreamTable table, String id, Type pinned) {
        int streamed = table.columns().stream().map(UpstreamColumn::id).toList().indexOf(id);
        if (streamed >= 0) {
            return fromText(
                    new Expression.ColumnRef(streamed, Type.TEXT),
                    table.columns().get(streamed).type(),
                    pinned);
        }
        GeneratedColumn generated = table.findGenerated(id)
                .orElseThrow(
                        () -> new IllegalArgumentException("the mirror of " + table.name() + " lacks column " + id));
        Expression value = over(
                generated.operands().stream()
                        .map(operand -> read(table, operand.id(), operand.type()))
                        .toList(),
                Generation.bind(generated));
        return value.type().equals(pinned)
                ? value
                : fromText(new Expression.Cast(value, Type.TEXT, false), value.type(), pinned);
    }

    /** Reads text as the pinned type at once, unless upstream has been retyped so that only a cast will do, as from 1.00 to 1. */
    private static Expression fromText(Expression text, Type upstream, Type pinned) {
        boolean converts = upstream.scalar().layout() != Layout.BYTES
                && !TextCasts.agree(upstream, pinned)
                && Casts.allows(upstream, pinned, Casts.Context.EXPLICIT);
        return new Expression.Cast(converts ? new Expression.Cast(text, upstream, false) : text, pinned, false);
    }

    private static Expression over(List<Expression> operands, Expression formula) {
        return Expressions.substituteColumns(Constants.fold(formula), operands);
    }
}
