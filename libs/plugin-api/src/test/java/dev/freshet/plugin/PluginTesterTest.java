package dev.freshet.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PluginTesterTest {
    private static final Column ID = new Column("id", "integer", Integer.class);
    private static final Column SIZE = new Column("size", "bigint", Long.class);

    private record Running(Transform transform) implements Plugin {
        @Override
        public String name() {
            return "running";
        }

        @Override
        public Transform prepare(Call call) {
            return transform;
        }
    }

    @Test
    void anUnsetColumnComesFromTheInputAndNothingCarriesOver() throws Exception {
        assertThat(run((input, output) -> {
                    output.set("id", null).set("size", 2).keyspaceId(9).emit();
                    output.emit();
                }))
                .containsExactly(Map.of("size", 2, PluginTester.KEYSPACE_ID, 9L), Map.of("id", 1));
    }

    @Test
    void namesAndClassesAreChecked() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> run((input, output) -> output.set("size", "2")))
                .withMessage("column \"size\" is bigint, but was given the String 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> run((input, output) -> output.setText("sise", "2")))
                .withMessage("RETURNS has no column \"sise\"");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> run((input, output) -> input.get("id", Long.class)))
                .withMessageContaining("is integer");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new PluginTester(
                        new Running((input, output) -> {}), new Call(Map.of("x", "1"), List.of(), List.of())))
                .withMessage("unknown parameter \"x\"");
    }

    private static List<Map<String, Object>> run(Transform transform) throws Exception {
        return new PluginTester(new Running(transform), new Call(Map.of(), List.of(ID), List.of(ID, SIZE)))
                .apply(Map.of("id", 1));
    }
}
