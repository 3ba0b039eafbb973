package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Query;
import java.util.List;

/** Binds a common table that reads itself, with PostgreSQL's restrictions. */
final class RecursiveQuery {
    /** What the table's name means in its own recursive term. */
    static final class LastRound implements CommonTable {
        private final Output rows;
        private boolean read;

        private LastRound(Output rows) {
            this.rows = rows;
        }

        boolean isRead() {
            return read;
        }

        @Override
        public Output read(FromItem.Named reference, Environment place) {
            if (read) {
                throw misplaced(reference, "more than once");
            }
            read = true;
            return rows;
        }
    }

    private RecursiveQuery() {}

    static CommonTable barredWithin(String place) {
        return (reference, environment) -> {
            throw misplaced(reference, "within " + place);
        };
    }

    static Output bind(Query.CommonTable table, Environment around) {
        Query query = table.query();
        if (!(query.body() instanceof Query.SetOperation union) || union.operator() != Query.SetOperator.UNION) {
            throw Problems.invalid(
                    table.position(),
                    "recursive query \"" + table.name()
                            + "\" does not have the form non-recursive-term UNION [ALL] recursive-term");
        }
        if (!query.ordering().equals(Query.Ordering.NONE)) {
            throw Problems.unsupported(query.position(), "ORDER BY, LIMIT or OFFSET in a recursive query");
        }
        WithClause with = new WithClause(
                query.with(),
                around.outsideRecursion("another recursive query").with(table.name(), barredWithin("a subquery")));
        int last = union.operands().size() - 1;
        Query first = last == 1
                ? union.operands().get(0)
                : new Query(
                        new Query.SetOperation(
                                union.operator(), union.all(), union.operands().subList(0, last), union.position()),
                        query.position());
        Output base = WithClause.renamed(
                QueryBinder.bind(first, with.environment().with(table.name(), barredWithin("its non-recursive term"))),
                table);
        int id = around.context().nextId();
        List<Type> types = Field.types(base.fields());
        LastRound lastRound =
                new LastRound(SetOperations.outputOf(new Plan.Ref(id, types), base.fields(), List.of(base)));
        Output step =
                QueryBinder.bind(union.operands().get(last), with.environment().with(table.name(), lastRound));
        checkTypes(table, base, SetOperations.commonFields(union, List.of(base, step)));
        if (!lastRound.isRead()) {
            // Only a common table that nothing reads named it.
            return with.around(SetOperations.combine(union, List.of(base, step)));
        }
        Plan plan = new Plan.Recursive(id, base.shown(), step.convertedTo(types), !union.all());
        return with.around(SetOperations.outputOf(plan, base.fields(), List.of(base, step)));
    }

    private static void checkTypes(Query.CommonTable table, Output base, List<Field> overall) {
        for (int index = 0; index < overall.size(); index++) {
            Type own = base.fields().get(index).type();
            Type common = overall.get(index).type();
            if (!own.equals(common)) {
                throw Problems.at(
                                base.positions().get(index),
                                ErrorCode.TYPE_MISMATCH,
                                "recursive query \"" + table.name() + "\" column " + (index + 1) + " has type " + own
                                        + " in non-recursive term but type " + common + " overall")
                        .withHint("Cast the output of the non-recursive term to the correct type.");
            }
        }
    }

    private static FreshetException misplaced(FromItem.Named reference, String how) {
        return Problems.invalid(
                reference.position(),
                "recursive reference to query \"" + reference.name().get(0) + "\" must not appear " + how);
    }
}
