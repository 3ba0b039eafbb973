package dev.freshet.dataflow.operator;

import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Spine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One operator of a circuit as EXPLAIN shows it, with the work that it has done. */
public final class Profile {
    private final Plan plan;
    private final List<Profile> inputs = new ArrayList<>();
    private final List<Spine> state = new ArrayList<>();
    private @Nullable String method;
    private @Nullable List<Integer> arrangement;
    private long rows;
    private long batches;
    private long nanos;
    private long gatheredBytes;

    Profile(Plan plan) {
        this.plan = plan;
    }

    /** Its part of the plan reaches from this down to the plans of its inputs. */
    public Plan plan() {
        return plan;
    }

    public List<Profile> inputs() {
        return List.copyOf(inputs);
    }

    public Optional<String> method() {
        return Optional.ofNullable(method);
    }

    /** The key of the relation's own arrangement in which its consumer looks rows up, if it does. */
    public Optional<List<Integer>> arrangement() {
        return Optional.ofNullable(arrangement);
    }

    /** The rows that it has given, not counting copies. */
    public long rows() {
        return rows;
    }

    /** In how many batches it has given them. A scan gives one for each chunk that it reads. */
    public long batches() {
        return batches;
    }

    /** The time that it has taken, with its inputs. */
    public long nanos() {
        return nanos;
    }

    /** The heap that its own state takes, or what it gathered in a step if that was more. */
    public long heldBytes() {
        return Math.max(
                gatheredBytes,
                state.stream().mapToLong(spine -> spine.trace().retainedBytes()).sum());
    }

    void gathered(long bytes) {
        gatheredBytes = Math.max(gatheredBytes, bytes);
    }

    Profile addInput(Plan input) {
        Profile profile = new Profile(input);
        inputs.add(profile);
        return profile;
    }

    void keep(Spine spine) {
        state.add(spine);
    }

    void setMethod(String newMethod) {
        method = newMethod;
    }

    void setArrangement(List<Integer> key) {
        arrangement = key;
    }

    Operator meter(Operator operator) {
        return new Operator() {
            @Override
            public Rows open(Step step) {
                long opened = System.nanoTime();
                Profile consumer = step.workFor(Profile.this);
                Rows output = operator.open(step);
                step.workFor(consumer);
                nanos += System.nanoTime() - opened;
                return () -> {
                    long asked = System.nanoTime();
                    Profile asker = step.workFor(Profile.this);
                    Batch batch = output.next();
                    step.workFor(asker);
                    nanos += System.nanoTime() - asked;
                    if (batch != null) {
                        rows += batch.size();
                        batches++;
                    }
                    return batch;
                };
            }

            @Override
            public long estimatedRows(Step step) {
                return operator.estimatedRows(step);
            }
        };
    }
}
