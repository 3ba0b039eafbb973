package dev.freshet.service.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkSettingsTest {
    @ParameterizedTest
    @ValueSource(strings = {"http://flink:8081", "https://proxy/flink/", "http://[::1]:65535"})
    void takesAnAddressThatAPathCanFollow(URI url) {
        assertThat(new FlinkSettings(url, null).flinkUrl()).isEqualTo(url);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "flink:8081",
                "http://flink:80810",
                "http://flink:8081/#/overview",
                "http://flink:8081?token=secret",
                "http://user:secret@flink:8081"
            })
    void refusesAnyOtherWithoutQuotingIt(URI url) {
        assertThatThrownBy(() -> new FlinkSettings(url, null))
                .hasMessage("freshet.flink-url must have the form http://host:port");
    }
}
