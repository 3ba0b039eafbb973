package dev.freshet.dataflow.partition;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.join.Joins;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.partition.Branch.Placement;
import dev.freshet.dataflow.partition.Fragment.Exchange;
import dev.freshet.dataflow.partition.Fragment.Route;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Cuts one plan, from its leaves up, before each operator whose rows are not yet where it needs them. */
final class Partitioner {
    /** A finished branch. It is no record, since two equal ones are still two. */
    private static final class Cut {
        final Branch branch;
        final List<Exchange> exchanges = new ArrayList<>();

        Cut(Branch branch) {
            this.branch = branch;
        }
    }

    /** Each comes after those that it reads. */
    private final List<Cut> cuts = new ArrayList<>();

    /** Their stages are known only at the end. */
    private final List<Channel> channels = new ArrayList<>();

    PartitionedPlan partition(Plan plan, RowOrder order, int parallelism) {
        open(order.types(), order.key());
        open(RowError.TYPES, List.of());
        open(List.of(Type.BIGINT), List.of());
        cut(spread(plan, Map.of()))
                .forEach(cut -> cut.exchanges.add(new Exchange(Channel.ROWS, Route.FIRST, List.of())));

        int[] filledIn = new int[channels.size()];
        int[] readIn = new int[channels.size()];
        List<Fragment> fragments = new ArrayList<>();
        for (Cut cut : cuts) {
            Placement placement = cut.branch.placement();
            int stage = 0;
            if (placement != Placement.SCATTERED) {
                Set<Long> read = Circuit.relations(cut.branch.plan());
                stage = 1
                        + read.stream()
                                .mapToInt(channel -> filledIn[channel.intValue()])
                                .max()
                                .orElse(0);
                for (long channel : read) {
                    readIn[(int) channel] = stage;
                }
            }
            for (Exchange exchange : cut.exchanges) {
                filledIn[exchange.channel()] = Math.max(filledIn[exchange.channel()], stage);
            }
            fragments.add(new Fragment(stage, placement == Placement.SINGLE, cut.branch.plan(), cut.exchanges));
        }
        Arrays.fill(readIn, Channel.ROWS, Channel.WAKE_TIMES + 1, filledIn[Channel.ROWS] + 1);
        return new PartitionedPlan(
                parallelism,
                fragments,
                IntStream.range(0, readIn.length)
                        .mapToObj(id -> new Channel(
                                readIn[id],
                                channels.get(id).types(),
                                channels.get(id).key()))
                        .toList());
    }

    private List<Branch> spread(Plan plan, Map<Integer, Supplier<List<Cut>>> bound) {
        if (plan instanceof Plan.Get) {
            return List.of(new Branch(plan, Placement.SCATTERED));
        } else if (plan instanceof Plan.Constant) {
            return List.of(new Branch(plan, Placement.SINGLE));
        } else if (plan instanceof Plan.Union union) {
            List<Branch> all = new ArrayList<>();
            union.inputs().forEach(input -> all.addAll(spread(input, bound)));
            return all;
        } else if (plan instanceof Plan.Let let) {
            List<Cut> value = new ArrayList<>();
            Map<Integer, Supplier<List<Cut>>> inBody = new HashMap<>(bound);
            inBody.put(let.id(), () -> {
                if (value.isEmpty()) {
                    value.addAll(cut(spread(let.value(), bound)));
                }
                return value;
            });
            return spread(let.body(), inBody);
        } else if (plan instanceof Plan.Ref reference) {
            return List.of(
                    refer(Objects.requireNonNull(bound.get(reference.id())).get()));
        } else if (plan instanceof Plan.Join join) {
            return List.of(join(join, spread(join.left(), bound), spread(join.right(), bound)));
        } else if (plan instanceof Plan.Recursive) {
            throw new FreshetException(
                            ErrorCode.UNSUPPORTED, "WITH RECURSIVE cannot be partitioned, so it cannot run on Flink")
                    .withHint("Keep the recursive query in a view of its own with runner = 'local', and read that.");
        }
        return over((Plan.Unary) plan, spread(((Plan.Unary) plan).input(), bound));
    }

    private List<Branch> over(Plan.Unary operator, List<Branch> input) {
        if (operator instanceof Plan.Reduce reduce) {
            return List.of(grouped(input, reduce.groupColumns()).then(reduce));
        } else if (operator instanceof Plan.Window window) {
            return List.of(grouped(input, window.partitionColumns()).then(window));
        } else if (operator instanceof Plan.TopK topK) {
            return List.of(grouped(candidates(topK, input), topK.groupColumns()).then(topK));
        } else if (operator instanceof Plan.Temporal) {
            return List.of(settled(input).then(operator));
        }
        return input.stream().map(branch -> branch.then(operator)).toList();
    }

    /** For a top-k of all rows, each subtask keeps its own rows and passes on only its best. */
    private List<Branch> candidates(Plan.TopK topK, List<Branch> input) {
        if (!topK.groupColumns().isEmpty() || isSingle(input) || topK.count() >= Long.MAX_VALUE - topK.offset()) {
            return input;
        }
        long count = topK.offset() + topK.count();
        return List.of(
                settled(input).then(new Plan.TopK(topK.input(), List.of(), topK.order(), 0, count, topK.withTies())));
    }

    private Branch join(Plan.Join join, List<Branch> lefts, List<Branch> rights) {
        boolean keyless = join.leftKeys().isEmpty();
        boolean inner = join.kind() == JoinKind.INNER;
        if ((isSingle(lefts) && (isSingle(rights) || (keyless && !inner)))
                || (keyless && join.kind() == JoinKind.FULL)) {
            return new Branch(
                    join.withInputs(List.of(single(lefts).plan(), single(rights).plan())), Placement.SINGLE);
        }
        Branch left;
        Branch right;
        if (!keyless) {
            left = hashed(lefts, join.leftKeys());
            right = hashed(rights, join.rightKeys());
        } else if (isSingle(lefts)) {
            left = everywhere(lefts);
            right = settled(rights);
        } else {
            left = settled(lefts);
            right = asThreshold(join, everywhere(rights));
        }
        // A side that may be padded with NULLs no longer says where a row is.
        Set<List<Integer>> keys = new HashSet<>(join.kind() == JoinKind.FULL ? Set.of() : left.keys());
        if (inner) {
            int width = join.left().types().size();
            keys.addAll(right.keysAfter(column -> width + column));
        }
        return new Branch(join.withInputs(List.of(left.plan(), right.plan())), Placement.SETTLED, keys);
    }

    /**
     * A threshold join must see that its right side is one row, which a channel hides. The greatest of at most one value
     * is that value, or a NULL that matches nothing either.
     */
    private static Branch asThreshold(Plan.Join join, Branch right) {
        return right.plan().types().size() == 1 && Joins.isThreshold(join)
                ? right.then(new Plan.Reduce(right.plan(), List.of(), List.of(new Aggregate(AggregateFunction.MAX, 0))))
                : right;
    }

    /** One more reader of rows that are computed once. */
    private Branch refer(List<Cut> value) {
        Branch first = value.get(0).branch;
        return value.size() == 1 && first.placement() != Placement.SCATTERED
                ? new Branch(send(value, Route.SAME, List.of()), first.placement(), first.keys())
                : new Branch(send(value, Route.HASH, List.of()), Placement.SETTLED);
    }

    private Branch grouped(List<Branch> input, List<Integer> key) {
        return key.isEmpty() || isSingle(input) ? single(input) : hashed(input, key);
    }

    /** Rows that are placed by only a part of the key move too, since that part may have few values. */
    private Branch hashed(List<Branch> input, List<Integer> key) {
        return input.size() == 1 && input.get(0).isKeyedBy(key)
                ? input.get(0)
                : Branch.keyed(send(cut(input), Route.HASH, key), key);
    }

    private Branch settled(List<Branch> input) {
        return input.size() == 1 && input.get(0).placement() != Placement.SCATTERED
                ? input.get(0)
                : new Branch(send(cut(input), Route.HASH, List.of()), Placement.SETTLED);
    }

    private Branch single(List<Branch> input) {
        return isSingle(input) ? input.get(0) : new Branch(send(cut(input), Route.FIRST, List.of()), Placement.SINGLE);
    }

    private Branch everywhere(List<Branch> input) {
        return new Branch(send(cut(input), Route.ALL, List.of()), Placement.SETTLED);
    }

    private static boolean isSingle(List<Branch> input) {
        return input.size() == 1 && input.get(0).placement() == Placement.SINGLE;
    }

    private List<Cut> cut(List<Branch> branches) {
        List<Cut> made = branches.stream().map(Cut::new).toList();
        cuts.addAll(made);
        return made;
    }

    /** Opens a channel from some fragments, and gives what reads it. A hash of no key is of the whole row. */
    private Plan send(List<Cut> senders, Route route, List<Integer> key) {
        List<Type> types = senders.get(0).branch.plan().types();
        List<Integer> hashed = route == Route.HASH && key.isEmpty()
                ? IntStream.range(0, types.size()).boxed().toList()
                : key;
        int channel = open(types, key);
        senders.forEach(sender -> sender.exchanges.add(new Exchange(channel, route, hashed)));
        return new Plan.Get(channel, types);
    }

    private int open(List<Type> types, List<Integer> key) {
        channels.add(new Channel(0, types, key));
        return channels.size() - 1;
    }
}
