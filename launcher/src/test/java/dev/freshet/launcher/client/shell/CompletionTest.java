package dev.freshet.launcher.client.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    private static Api api;
    private static Completion completion;

    @BeforeAll
    static void define() {
        api = SharedServer.api();
        SharedServer.follow("tabbed", """
                CREATE TABLE parcel (id int PRIMARY KEY, zone_code text, "Zone name" text);
                CREATE TABLE "Parcel log" (id int PRIMARY KEY, zone_entered date)""");
        api.sql("CREATE ALIAS tabbed_all FOR tabbed.parcel; CREATE HOLD tabbed_audit ON tabbed.parcel");
        completion = new Completion(new Names(query -> api.rows(query, Map.of())));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            sel^                                                      | select
            SELECT 1; EX^                                             | EXPLAIN
            create mat^                                               | materialized
            SELECT * FROM tabbed^                                     | tabbed."Parcel log", tabbed.parcel, tabbed_all
            table Tabbed."Parcel l^                                   | tabbed."Parcel log"
            TABLE public.tabbed^                                      | public.tabbed_all
            SELECT zo^ FROM tabbed_all                                | "Zone name", zone_code
            SELECT zone_^                                             | zone_code, zone_entered
            SELECT l.zo^ FROM tabbed_all a, tabbed."Parcel log" AS l  | l.zone_entered
            SELECT * FROM tabbed_all WHERE (tabbed_all.zone_^         | tabbed_all.zone_code
            ALTER SOURCE tab^                                         | tabbed
            DROP HOLD tab^                                            | tabbed_audit
            SELECT * FROM tabbed_all WHERE zone_code = 'zo^           | ''
            ^SELECT 1                                                 | ''
            """)
    void offersWhatFitsAtTheCursor(String input, String expected) {
        assertThat(String.join(", ", offers(input))).isEqualTo(expected);
    }

    @Test
    void theSystemRelationsThatItOffersExist() {
        assertThat(offers("TABLE freshet.^")).isNotEmpty().allSatisfy(name -> api.sql("EXPLAIN TABLE " + name));
    }

    private static Set<String> offers(String input) {
        return completion.offers(Word.at(input.replace("^", ""), input.indexOf('^')));
    }
}
