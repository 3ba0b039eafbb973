package dev.freshet.dataflow.operator;

import dev.freshet.dataflow.aggregate.Reduce;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.join.Joins;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.recursion.Recursion;
import dev.freshet.dataflow.table.Expand;
import dev.freshet.dataflow.temporal.Temporal;
import dev.freshet.dataflow.topk.TopK;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.window.Window;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Builds the operator of one node of a plan. Each of its inputs gets a builder of its own. */
final class Builder implements Wiring {
    static final long ALL_ROWS = Long.MAX_VALUE;

    private final Circuit.Parts parts;
    private final boolean maintained;
    private final Map<Integer, Operator> bindings;
    private final Profile profile;

    Builder(Circuit.Parts parts, boolean maintained, Map<Integer, Operator> bindings, Profile profile) {
        this.parts = parts;
        this.maintained = maintained;
        this.bindings = bindings;
        this.profile = profile;
    }

    /** The operator, for a consumer that will take at most the first {@code wantedRows}. */
    Operator build(long wantedRows) {
        return profile.meter(operator(profile.plan(), wantedRows));
    }

    @Override
    public boolean maintained() {
        return maintained;
    }

    @Override
    public Operator compile(Plan input) {
        return compile(input, ALL_ROWS);
    }

    Operator compile(Plan input, long wantedRows) {
        return new Builder(parts, maintained, bindings, profile.addInput(input)).build(wantedRows);
    }

    /** An input whose operator its consumer chooses. */
    Operator input(Plan plan, Function<Builder, Operator> choice) {
        Builder input = new Builder(parts, maintained, bindings, profile.addInput(plan));
        return input.profile.meter(choice.apply(input));
    }

    @Override
    public Expression bind(Expression expression) {
        return parts.bind().apply(expression);
    }

    @Override
    public void keep(Spine state) {
        parts.spines().add(state);
        profile.keep(state);
    }

    @Override
    public List<List<Integer>> arrangements(long relation) {
        return parts.arrangedKeys().getOrDefault(relation, List.of());
    }

    @Override
    public void share(Plan input, long relation, List<Integer> arrangement) {
        parts.sharedArrangements()
                .computeIfAbsent(relation, absent -> new HashSet<>())
                .add(arrangement);
        profile.addInput(input).setArrangement(arrangement);
    }

    @Override
    public void note(String method) {
        profile.setMethod(method);
    }

    Operator over(Operator source, Chain chain) {
        if (chain.stages().isEmpty()) {
            return source;
        }
        // To compile a projection would cost a lookup more than its seek.
        List<Integer> picked = chain.pickedColumns();
        return new Mapping(
                source,
                picked == null
                        ? new Pipeline(chain, this::bind, false)::apply
                        : (batch, step) -> batch.project(picked));
    }

    private Operator operator(Plan plan, long wantedRows) {
        if (plan instanceof Plan.Filter || plan instanceof Plan.Project) {
            Chain chain = Chain.of(plan);
            if (chain.source() instanceof Plan.Expand expand) {
                return over(input(expand, source -> new Expand(expand, plan, source)), chain);
            }
            if (chain.source() instanceof Plan.Get get && !maintained) {
                return over(input(get, source -> new ReadOperators(source).get(get, chain)), chain);
            }
            return over(compile(chain.source(), chain.filters() ? ALL_ROWS : wantedRows), chain);
        } else if (plan instanceof Plan.Get get) {
            return get.seek() == null ? new Scan(get.relation()) : new ReadOperators(this).get(get, Chain.of(get));
        } else if (plan instanceof Plan.Sort sort) {
            return new ReadOperators(this).sort(sort, wantedRows);
        } else if (plan instanceof Plan.Limit limit) {
            return new ReadOperators(this).limit(limit);
        } else if (plan instanceof Plan.Constant constant) {
            return new Values(
                    constant.types(),
                    constant.rows().stream()
                            .map(row -> row.stream().map(this::bind).toList())
                            .toList());
        } else if (plan instanceof Plan.Union union) {
            return new Union(union.inputs().stream()
                    .map(input -> compile(input, wantedRows))
                    .toList());
        } else if (plan instanceof Plan.Repeat repeat) {
            return new Mapping(
                    compile(repeat.input()), (batch, step) -> Repetition.repeat(batch, repeat.countColumn()));
        } else if (plan instanceof Plan.Let let) {
            Map<Integer, Operator> inBody = new HashMap<>(bindings);
            inBody.put(let.id(), new Shared(compile(let.value()), let.value().types()));
            return new Builder(parts, maintained, inBody, profile.addInput(let.body())).build(wantedRows);
        } else if (plan instanceof Plan.Ref reference) {
            return Objects.requireNonNull(bindings.get(reference.id()), "nothing binds a reference");
        } else if (plan instanceof Plan.Recursive recursive) {
            // Rounds are steps of their own, so the loop keeps state even in a read.
            return Recursion.compile(
                    recursive,
                    this,
                    (body, fed) -> new Builder(parts, true, fed, profile.addInput(body)).build(ALL_ROWS));
        } else if (plan instanceof Plan.Expand expand) {
            return new Expand(expand, expand, this);
        } else if (plan instanceof Plan.Temporal filter) {
            Temporal temporal = new Temporal(filter, this);
            parts.alarms().add(temporal);
            return temporal;
        } else if (plan instanceof Plan.Join join) {
            return Joins.compile(join, this);
        } else if (plan instanceof Plan.TopK topK) {
            return TopK.compile(topK, this);
        } else if (plan instanceof Plan.Window window) {
            return Window.compile(window, this);
        } else if (plan instanceof Plan.Reduce reduce) {
            return Reduce.compile(
                    reduce, maintained ? compile(reduce.input()) : new ReadOperators(this).aggregated(reduce), this);
        }
        throw new IllegalArgumentException(
                "no operator runs a " + plan.getClass().getSimpleName());
    }
}
