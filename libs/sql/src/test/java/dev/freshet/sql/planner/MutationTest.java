package dev.freshet.sql.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.render.CommandText;
import dev.freshet.sql.syntax.Statement;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded changes to the queries that are compared with PostgreSQL, and to commands. */
class MutationTest {
    private static final int MUTANTS = Integer.getInteger("freshet.samples", 1) * 2000;
    private static final Pattern TOKEN = Pattern.compile("[eE]?'[^']*'|\"[^\"]*\"|[\\w.$]+|[-+*/<>=~!@#%^&|?:]+|\\S");
    private static final List<String> STRAYS =
            List.of("( ) , ' \" $$ /* -- [ ] :: * NULL 1e999999 99999999999 $0 $1 E'\\u' \0 😀 ;".split(" ", -1));

    private static final List<String> COMMANDS = List.of(
            "CREATE SCHEMA IF NOT EXISTS \"Sales\"",
            "CREATE SECRET key AS 'it''s'",
            "CREATE SOURCE s FROM POSTGRES 'u' WITH (password = SECRET key) FOR TABLES (a, x.b AS y.c) INTO i",
            "CREATE SUBSOURCE t AS SELECT a, b::numeric(5,2)[] AS \"B\", c::time(3) FROM s.public.\"order\"",
            "CREATE MATERIALIZED VIEW x.v (a, \"select\") AS SELECT 1, 2",
            "CREATE INDEX IF NOT EXISTS i ON x.t (a, b)",
            "ALTER SOURCE s PAUSE",
            "DROP MATERIALIZED VIEW IF EXISTS x.v CASCADE");

    @Test
    void aDamagedQueryIsPlannedOrClearlyRefused() throws IOException, URISyntaxException {
        List<String> queries = new ArrayList<>();
        try (Stream<Path> files = Files.list(
                Path.of(MutationTest.class.getResource("/shop/queries").toURI()))) {
            for (Path file : files.sorted().toList()) {
                queries.addAll(List.of(
                        Files.readString(file).replaceAll("(?m)--.*$", "").split(";\\s*\n", -1)));
            }
        }
        assertAcceptedOrRefused(queries, Shop::read);
    }

    @Test
    void aDamagedCommandIsRefusedOrSurvivesRenderingAndParsing() {
        assertAcceptedOrRefused(COMMANDS, sql -> {
            for (String rendered : render(sql)) {
                assertThat(catchThrowable(() -> assertThat(render(rendered)).containsExactly(rendered)))
                        .as(rendered)
                        .isNull();
            }
        });
    }

    private static List<String> render(String sql) {
        return Statements.parse(sql).stream()
                .filter(Statement.Change.class::isInstance)
                .map(statement -> CommandText.render(((Statement.Change) statement).command()))
                .toList();
    }

    private static void assertAcceptedOrRefused(List<String> originals, Consumer<String> use) {
        List<List<String>> sources = originals.stream()
                .map(sql -> TOKEN.matcher(sql).results().map(MatchResult::group).toList())
                .filter(tokens -> !tokens.isEmpty())
                .toList();
        Random random = new Random(1);
        List<String> crashes = new ArrayList<>();
        int accepted = 0;
        for (int count = 0; count < MUTANTS; count++) {
            String mutant = mutate(sources, random);
            Throwable failure = catchThrowable(() -> use.accept(mutant));
            accepted += failure == null ? 1 : 0;
            if (failure != null
                    && !(failure instanceof FreshetException refusal
                            && refusal.code().category() != ErrorCode.Category.INTERNAL)) {
                crashes.add(mutant + " -> " + failure + "\n");
            }
        }
        assertThat(crashes).isEmpty();
        assertThat(accepted).as("mutants that are still valid").isBetween(MUTANTS / 100, MUTANTS - 1);
    }

    private static String mutate(List<List<String>> sources, Random random) {
        List<String> tokens = new ArrayList<>(pick(sources, random));
        int place = random.nextInt(tokens.size());
        switch (random.nextInt(6)) {
            case 0 -> tokens.remove(place);
            case 1 -> tokens.add(place, pick(STRAYS, random));
            case 2 -> tokens.set(place, pick(STRAYS, random));
            case 3 -> tokens.set(place, pick(pick(sources, random), random));
            case 4 -> Collections.swap(tokens, place, random.nextInt(tokens.size()));
            default -> tokens.subList(place, tokens.size()).clear();
        }
        return String.join(" ", tokens);
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
