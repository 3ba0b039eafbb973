package dev.freshet.service.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.model.catalog.QualifiedName;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            *,                 any,      thing,     true
            *,                 freshet,  commands,  true
            orders,            public,   orders,    true
            orders,            sales,    orders,    false
            orders,            public,   Orders,    false
            orders,            orders,   t,         false
            sales.orders,      sales,    orders,    true
            sales.orders,      public,   sales.orders, false
            "sales.orders",    public,   sales.orders, true
            "sales.orders",    sales,    orders,    false
            sales.*,           sales,    anything,  true
            sales.*,           sales2,   anything,  false
            sales."*",         sales,    anything,  false
            "*",               sales,    anything,  false
            "a ""b".*,         a "b,     t,         true
            sales.*,           freshet,  relations, true
            sales.*,           freshet,  sources,   false
            freshet.sources,   freshet,  sources,   true
            """)
    void aGrantCoversExactlyItsNames(String grant, String schema, String name, boolean covered) {
        assertThat(Grants.parse("read", List.of(grant)).covers(new QualifiedName(schema, name)))
                .isEqualTo(covered);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "*.*", "*.orders", "sales*", "sales.ord*", "a.b.c", "a b", "a,b", "sales.", "\"open", "\"\""
            })
    void whatCouldBeMisreadIsRefused(String grant) {
        assertThatThrownBy(() -> Grants.parse("the setting", List.of("fine", grant)))
                .hasMessageStartingWith("the setting must list");
    }

    @Test
    void aListThatNoHeaderCouldCarryIsRefused() {
        assertThatThrownBy(() -> Grants.parse("read", List.of("x".repeat(8_001))))
                .hasMessageContaining("8000 bytes");
    }
}
