package dev.freshet.sql.oracle;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.freshet.sql.planner.Shop;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Takes every query in the {@link Script}s of {@code shop/queries} through every history in {@code shop/histories}. */
class QueriesTest {
    @TestFactory
    List<DynamicTest> answersAreThoseOfPostgres() throws IOException, URISyntaxException {
        List<Script.Entry> queries = new ArrayList<>();
        for (Path file : files("/shop/queries")) {
            queries.addAll(Script.read(file));
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Path history : files("/shop/histories")) {
            Comparison comparison = new Comparison(Shop.NAMES, Script.read(history), queries);
            for (Script.Entry query : queries) {
                tests.add(dynamicTest(query.place() + " through " + history.getFileName(), () -> {
                    comparison.assertReadsAgree(query);
                    if (query.isView()) {
                        comparison.assertViewsAgree(query, true);
                        comparison.assertViewsAgree(query, false);
                    }
                }));
            }
        }
        return tests;
    }

    private static List<Path> files(String folder) throws IOException, URISyntaxException {
        try (Stream<Path> files =
                Files.list(Path.of(QueriesTest.class.getResource(folder).toURI()))) {
            return files.sorted().toList();
        }
    }
}
