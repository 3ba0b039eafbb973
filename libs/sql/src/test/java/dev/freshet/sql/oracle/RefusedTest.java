package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.planner.Shop;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each query in {@code shop/refused.sql} is refused in PostgreSQL's own words. */
class RefusedTest {
    @TestFactory
    List<DynamicTest> errorsAreThoseOfPostgres() throws IOException, URISyntaxException {
        List<Table> tables = Shop.NAMES.all().stream()
                .map(name -> Shop.NAMES.find(name).orElseThrow())
                .toList();
        List<DynamicTest> tests = new ArrayList<>();
        try (Postgres postgres = new Postgres(tables)) {
            for (Script.Entry query : Script.read(
                    Path.of(RefusedTest.class.getResource("/shop/refused.sql").toURI()))) {
                Throwable expected = catchThrowable(() -> postgres.execute(query.sql()));
                tests.add(dynamicTest(query.place(), () -> {
                    FreshetException refusal = catchThrowableOfType(
                            FreshetException.class,
                            () -> Planner.planRead(Statements.parseQuery(query.sql(), 0), Shop.NAMES));
                    assertThat(refusal.position()).isPositive();
                    assertThat(expected).hasStackTraceContaining(refusal.detail());
                }));
            }
        }
        return tests;
    }
}
