package dev.freshet.columns.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.oracle.Oracle;
import dev.freshet.columns.oracle.Subject;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JsonFormTest {
    @ParameterizedTest
    @MethodSource("dev.freshet.columns.oracle.Subject#all")
    void writesWhatToJsonGives(Subject subject) {
        for (Oracle.Reading expected : Oracle.accepted(subject)) {
            assertThat(json(subject.type(), expected.text())).isEqualTo(expected.json());
        }
        assertThat(json(subject.type(), null)).isEqualTo("null");
    }

    @Test
    void anyOtherTypeIsAString() {
        assertThat(json(Type.other("int4range"), "[1,5)")).isEqualTo("\"[1,5)\"");
    }

    private static String json(Type type, String text) {
        BytesColumn.Builder out = new BytesColumn.Builder(1);
        JsonForm.of(type).write(TextForm.of(type).parse(text), 0, out);
        out.endValue();
        return out.build().copyString(0);
    }
}
