package dev.freshet.launcher.client.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedHistoryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE SECRET k AS 'pw';",
                "select 1; create or replace /* new */\nSecret if not exists k\nas $$pw$$;",
                "CREATE SOURCE s FROM POSTGRES 'postgresql://app:pw@db/shop';",
                "CREATE SOURCE s FROM POSTGRES 'postgresql://app@corp:p''w/x@db/shop';",
                "CREATE SOURCE s FROM MYSQL 'app:p w@db/shop';",
                "ALTER SOURCE s SET URL 'postgresql://db/shop?user=app&password=pw';",
                "ALTER SOURCE s SET URL 'postgresql://db/shop?password=secret';",
                "CREATE SOURCE s FROM KAFKA 'b:9093' WITH (ssl_key_password = 'pw');",
                "CREATE ROLE freshet LOGIN PASSWORD 'pw';",
                "CREATE USER freshet IDENTIFIED BY 'pw';",
                "-- was postgresql://app:pw@db/shop\nSELECT 1;"
            })
    void theseAreLeftOut(String input) {
        assertThat(SavedHistory.mayHoldSecret(input, true)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT at::date FROM t WHERE at > '10:00' AND email = 'a@b';",
                "CREATE SOURCE s FROM POSTGRES 'postgresql://app@db:5432/shop' WITH (password = SECRET k, publication = 'p');",
                "CREATE SOURCE s FROM KAFKA 'broker:9092';",
                "DROP SECRET k;"
            })
    void theseAreKept(String input) {
        assertThat(SavedHistory.mayHoldSecret(input, true)).isFalse();
    }

    @Test
    void aMistypedStatementIsKeptOnlyIfItQuotesNothing() {
        assertThat(SavedHistory.mayHoldSecret("CREATE SECRT k AS 'pw';", false)).isTrue();
        assertThat(SavedHistory.mayHoldSecret("DORP ALIAS a;", false)).isFalse();
    }
}
