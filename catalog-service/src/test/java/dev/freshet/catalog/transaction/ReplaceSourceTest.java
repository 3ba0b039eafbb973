package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReplaceSourceTest extends InMemoryCatalog {
    private static final String SHOP = "CREATE OR REPLACE SOURCE shop FROM POSTGRES 'postgresql://app:one@db/shop' ";

    @BeforeEach
    void follow() {
        ingest.tables.add(
                FakeIngest.table("3", "public", "items", List.of(0), new UpstreamColumn("1", "id", Type.BIGINT)));
        run(SHOP + "FOR TABLES (orders); ALTER SOURCE shop PAUSE");
    }

    @Test
    void theSameDefinitionAsksNothingOfUpstreamEvenBehindAnAlias() {
        run("ALTER SUBSOURCE orders RENAME TO v1; CREATE ALIAS orders FOR v1");
        ingest.requests.clear();

        assertThat(complete(SHOP + "FOR TABLES (orders)").changesAnything()).isFalse();
        assertThat(ingest.requests).isEmpty();
    }

    @Test
    void tablesAreAddedAndNeverDropped() {
        assertThat(run(SHOP + "FOR TABLES (items)").result(0).notices())
                .singleElement()
                .asString()
                .contains("\"orders\" is kept");
        assertThat(catalog.all(Subsource.class)).hasSize(2);

        run(SHOP + "FOR ALL TABLES");
        assertThat(catalog.all(Subsource.class)).hasSize(3);
        assertThat(complete(SHOP + "FOR ALL TABLES").changesAnything()).isFalse();
    }

    @Test
    void aNameForAnotherTableIsANewGeneration() {
        assertThat(complete(SHOP + "FOR TABLES (items AS orders)")
                        .dryRunResult()
                        .rows())
                .containsExactly(List.of("replace subsource \"orders\""));
    }

    @Test
    void theAddressAndPasswordChangeInPlace() {
        Source old = catalog.source("shop").orElseThrow();

        assertThat(run(SHOP.replace("one@db", "two@other")).moves()).hasSize(1);
        assertThat(catalog.source("shop")).contains(old.at("postgresql://app@other/shop", old.passwordSecretId()));
        assertThat(catalog.all(Secret.class)).map(Secret::sealed).containsExactly("two");

        run("CREATE SECRET key AS 'three';" + SHOP.replace(":one", "") + "WITH (password = SECRET key)");
        assertThat(catalog.all(Secret.class)).map(Secret::name).containsExactly("key");
    }

    @Test
    void thePublicationCannotChange() {
        assertThatThrownBy(() -> complete(SHOP + "WITH (publication = 'theirs')"))
                .hasMessageContaining("cannot change its publication");
    }
}
