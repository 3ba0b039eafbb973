package dev.freshet.store.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.store.Shop;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://app:secret@db:6543/shop         | secret | postgresql://app@db:6543/shop
            postgres://app@my_db                         |        | postgresql://app@my_db:5432/app
            postgresql://a%20b:p+%2F%25@[::1]/caf%C3%A9  | p+/%   | postgresql://a%20b@[::1]:5432/caf%C3%A9
            postgresql://app:p@s:s?@db/shop              | p@s:s? | postgresql://app@db:5432/shop
            postgresql://db/shop?user=app&password=a%26b | a&b    | postgresql://app@db:5432/shop
            postgresql://app@db/shop?sslmode=verify-full |        | postgresql://app@db:5432/shop?sslmode=verify-full
            """)
    void separatesThePassword(String text, String password, String printed) {
        PostgresUrl url = PostgresUrl.parse(text);
        assertThat(url.password()).isEqualTo(password);
        assertThat(url).hasToString(printed);
        assertThat(PostgresUrl.parse(printed).withPassword(password)).isEqualTo(url);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://app:hunter2@db/shop                        | malformed
            postgresql://app:hunter2/x@db/shop                 | malformed
            postgresql://app:hunter2@one,two/shop              | malformed
            postgresql://app:hunter2%zz@db/shop                | hexadecimal
            postgresql://app:hunter2@db:99999/shop             | port
            postgresql://:hunter2@db/shop                      | no user
            postgresql://app@db/shop?hunter2                   | name=value
            postgresql://app@db/shop?socketFactory=hunter2     | unsupported parameter socketFactory
            postgresql://app:hunter2@db/shop?sslmode=on        | sslmode
            postgresql://app:hunter2@db/shop?connect_timeout=x | connect_timeout
            """)
    void refusesWithoutQuotingThePassword(String text, String reason) {
        assertThatThrownBy(() -> PostgresUrl.parse(text))
                .satisfies(Shop.failure(ErrorCode.INVALID_PARAMETER, reason))
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }
}
