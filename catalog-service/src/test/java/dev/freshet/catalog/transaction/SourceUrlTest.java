package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.SourceKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceUrlTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            postgresql://db:5432/shop,                      postgresql://db:5432/shop,
            postgresql://app@db:5432/shop,                  postgresql://app@db:5432/shop,
            postgresql://app:@db/shop,                      postgresql://app@db/shop,
            postgresql://app:pw@[::1]:5432/shop,            postgresql://app@[::1]:5432/shop,     pw
            postgres://:pw@db,                              postgres://db,                        pw
            postgresql://app:a:b@c+d@db/shop,               postgresql://app@db/shop,             a:b@c+d
            postgresql://a%40b:%2F%C3%B6@db/shop,           postgresql://a%40b@db/shop,           /ö
            postgresql://db/shop?password=pw,               postgresql://db/shop,                 pw
            postgresql://db/shop?user=a&Pass%77ord=p=w&x=1, postgresql://db/shop?user=a&x=1,      p=w
            """)
    void takesThePasswordOut(String url, String rest, String password) {
        SourceUrl parsed = SourceUrl.parse(SourceKind.POSTGRES, url);

        assertThat(parsed.withoutPassword()).isEqualTo(rest);
        assertThat(parsed.password()).isEqualTo(password);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "host=db password=hunter2",
                "app:hunter2@db/shop",
                "postgresql://app:x/hunter2@db/shop",
                "postgresql://app:x@y/hunter2@db/shop",
                "postgresql://app:x?hunter2=1@db/shop",
                "postgresql://app:x#hunter2@db/shop",
                "postgresql://app:hunter2%@db/shop",
                "postgresql://db/shop?password=x&hunter2",
                "postgresql://app:hunter2@db/shop?password=hunter2",
                "postgresql://db/shop?sslpassword=hunter2"
            })
    void refusesWhatItCannotSplitSafelyWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> SourceUrl.parse(SourceKind.POSTGRES, url))
                .isInstanceOf(FreshetException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }
}
