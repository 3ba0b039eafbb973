package dev.freshet.dataflow.reference;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Outcome;
import dev.freshet.dataflow.expression.Selector;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a join means. */
final class NestedLoops {
    private NestedLoops() {}

    /** Adds the join's rows to {@code out}, and the errors of its condition to {@code errors}. */
    static void join(Plan.Join join, Bag left, Map<List<String>, Bag> rightByKey, Bag out, Bag errors) {
        List<Type> pairTypes = concat(left.types(), join.right().types());
        Selector condition = Selector.of(join.condition());
        Set<List<String>> matchedRights = new HashSet<>();
        left.counts().forEach((row, copies) -> {
            Bag candidates = new Bag(pairTypes);
            List<String> key = Bag.pick(row, join.leftKeys());
            boolean comparable = IntStream.range(0, key.size())
                    .allMatch(position -> !key.get(position).equals(Bag.NULL)
                            || join.nullSafeKeys().contains(position));
            if (comparable && rightByKey.containsKey(key)) {
                rightByKey
                        .get(key)
                        .counts()
                        .forEach((other, times) -> candidates.add(concat(row, other), copies * times));
            }
            Outcome outcome = condition.filter(candidates.toBatch());
            errors.add(List.of(outcome.errors()).iterator());
            Bag pairs = new Bag(pairTypes).add(List.of(outcome.rows()).iterator());
            pairs.counts().keySet().forEach(pair -> matchedRights.add(pair.subList(row.size(), pair.size())));
            if (join.kind().showsRight()) {
                out.add(pairs);
            }
            if (join.kind() != JoinKind.INNER && pairs.counts().isEmpty() != (join.kind() == JoinKind.SEMI)) {
                out.add(concat(row, Collections.nCopies(out.types().size() - row.size(), Bag.NULL)), copies);
            }
        });
        if (join.kind() == JoinKind.FULL) {
            List<String> nulls = Collections.nCopies(left.types().size(), Bag.NULL);
            rightByKey
                    .values()
                    .forEach(rows -> rows.counts()
                            .forEach((row, copies) ->
                                    out.add(concat(nulls, row), matchedRights.contains(row) ? 0 : copies)));
        }
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
