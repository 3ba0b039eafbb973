package dev.freshet.transform.source;

import static dev.freshet.transform.ModelTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.plugin.Output;
import dev.freshet.plugin.Row;
import dev.freshet.store.source.Operations;
import dev.freshet.transform.ModelTable;
import dev.freshet.transform.plugin.run.PluginLimits;
import dev.freshet.transform.source.Pipeline.Followed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plugin that never gives the same answer twice, and numbers its calls so that each stored row can be traced. */
class PluginRetractionTest extends PluginFixture {
    /** @param parts how many rows it emitted, or 0 if it failed */
    private record Made(List<String> input, int parts) {}

    private final List<Made> made = Collections.synchronizedList(new ArrayList<>());
    private final Random dice = new Random(11);

    PluginRetractionTest() {
        super(PluginLimits.of(1_000_000, Duration.ofMinutes(1), 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachRowKeepsWhatOneCallGaveUntilItChanges(boolean keyed) {
        install(this::roll);
        Followed plain = pipeline.start(keyed);
        transact(3, plain);
        Followed table = plugInto(plain);
        pipeline.dropSubsource(plain);
        Map<List<String>, Set<Integer>> before = check(table);
        for (int step = 0; step < 30; step++) {
            Map<List<String>, Long> inputsBefore = inputs(table);
            Followed changing = table;
            switch (step % 10) {
                case 3, 7 -> pipeline.whileStopped(() -> transact(1, changing));
                case 5 -> {
                    install(this::roll);
                    transact(1, table);
                }
                case 9 -> {
                    pipeline.lose(table);
                    table.model().changeAtRandom(random, 5);
                    table = pipeline.repair(table);
                }
                default -> transact(1, table);
            }
            Map<List<String>, Set<Integer>> after = check(table);
            Map<List<String>, Long> inputs = inputs(table);
            for (List<String> input : before.keySet()) {
                if (inputs.getOrDefault(input, 0L) >= inputsBefore.get(input)) {
                    assertThat(after.get(input))
                            .as("the calls of %s in step %d", input, step)
                            .containsAll(before.get(input));
                }
            }
            before = after;
        }
        assertThat(made).anyMatch(call -> call.parts() == 0).anyMatch(call -> call.parts() > 1);
    }

    @Test
    void onlyAnInputThatIsNewIsRun() {
        install((input, output) -> {
            made.add(new Made(List.of(input.text("id")), 0));
            if (input.text("note").equals("shown")) {
                output.emit();
            }
        });
        Followed plain = pipeline.start(true);
        Followed table = plugInto(plain);
        table.model().insert(row(1, "5", "shown", 0));
        table.model().insert(row(2, "5", "hidden", 0));
        pipeline.commitUpstream();
        current(table);

        pipeline.whileStopped(() -> table.model().log(Operations.UPDATE, row(1, "+5", "shown", 0)));
        table.model().insert(row(3, "5", "shown", 0));
        pipeline.commitUpstream();

        assertThat(current(table).rows().size()).isEqualTo(2);
        assertThat(made).extracting(call -> call.input().get(0)).containsExactlyInAnyOrder("1", "2", "3");
    }

    private void roll(Row input, Output output) {
        long call = made.size();
        int parts = dice.nextInt(5);
        made.add(new Made(Arrays.asList(input.text("id"), input.text("amount"), input.text("note")), parts));
        for (int part = 0; part < Math.max(1, parts); part++) {
            output.set("call", call).set("part", part).emit();
        }
        if (parts == 0) {
            throw new IllegalStateException("call " + call);
        }
    }

    /** Checks that each input has one whole call or one error, and returns the calls that gave rows. */
    private Map<List<String>, Set<Integer>> check(Followed table) {
        Delta contents = current(table);
        Map<Integer, Long> parts = new HashMap<>();
        ModelTable.texts(contents.rows()).forEach((row, copies) -> {
            assertThat(copies).isOne();
            parts.merge(Integer.valueOf(row.get(1)), 1L, Long::sum);
        });
        parts.forEach(
                (call, count) -> assertThat(count).isEqualTo(made.get(call).parts()));
        Map<Boolean, List<RowError>> errors = errors(contents).stream()
                .collect(Collectors.partitioningBy(error -> error.code() == ErrorCode.PLUGIN_FAILED));
        Stream<Integer> failed = errors.get(true).stream()
                .map(error -> Integer.valueOf(error.message().replaceAll(".*call ", "")));

        assertThat(Stream.concat(parts.keySet().stream(), failed)
                        .collect(Collectors.groupingBy(call -> made.get(call).input(), Collectors.counting())))
                .isEqualTo(inputs(table));
        assertThat(errors.get(false))
                .hasSize(table.model().expectedErrors().values().stream()
                        .mapToInt(Long::intValue)
                        .sum());
        return parts.keySet().stream()
                .collect(Collectors.groupingBy(call -> made.get(call).input(), Collectors.toSet()));
    }

    private static Map<List<String>, Long> inputs(Followed table) {
        Map<List<String>, Long> inputs = new HashMap<>();
        table.model().expectedMirror().forEach((row, copies) -> {
            if (ModelTable.casts(row)) {
                inputs.merge(row.subList(0, 3), copies, Long::sum);
            }
        });
        return inputs;
    }
}
