package dev.freshet.store;

import static dev.freshet.store.Shop.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.store.catalog.LoggedCommand;
import dev.freshet.store.database.Cloning;
import dev.freshet.store.database.PostgresUrl;
import dev.freshet.testkit.TestDatabase;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CloningTest {
    @Test
    void partsACopyFromItsOriginalOnceInEachPlace() {
        TestDatabase database;
        UUID original;
        try (Shop shop = new Shop()) {
            database = shop.database;
            original = shop.store.identity();
            Source dropped = new Source(5, "old", SourceKind.POSTGRES, "postgresql://app@db/old", null, false);
            shop.create(dropped);
            shop.drop(dropped);
            assertThat(shop.store.catalog().retired().block()).hasSize(1);
        }

        UUID clone;
        try (Store store = openClone(database, "here")) {
            clone = store.identity();
            Catalog catalog = store.catalog().current().block();
            assertThat(clone).isNotEqualTo(original);
            assertThat(catalog.all(Source.class)).containsExactly(Shop.SOURCE.withPaused(true));
            assertThat(store.catalog().retired().block()).isEmpty();
            assertThat(store.catalog().commands().block())
                    .last()
                    .extracting(LoggedCommand::statement)
                    .isEqualTo("ALTER SOURCE shop PAUSE");
            store.catalog()
                    .commit(catalog, catalog.with(Shop.SOURCE), List.of(), "test")
                    .block();
        }
        try (Store restarted = openClone(database, "here")) {
            assertThat(restarted.identity()).isEqualTo(clone);
            assertThat(restarted.catalog().current().block().all(Source.class)).containsExactly(Shop.SOURCE);
        }
        try (Store copyOfClone = openClone(database, "there")) {
            assertThat(copyOfClone.identity()).isNotIn(original, clone);
        }
    }

    @Test
    void refusesAStoreThatIsInUse() {
        try (Shop shop = new Shop()) {
            assertThatThrownBy(() -> Cloning.run(PostgresUrl.parse(shop.database.url()), null))
                    .satisfies(failure(ErrorCode.INVALID_PARAMETER, "another Freshet is using it"));
            assertThat(shop.database.value("SELECT id FROM freshet.identity"))
                    .isEqualTo(shop.store.identity().toString());
        }
    }

    private static Store openClone(TestDatabase database, String place) {
        await().until(() -> database.rows(
                        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'freshet%'")
                .isEmpty());
        Cloning.run(PostgresUrl.parse(database.url()), place);
        return Store.open(database.url());
    }
}
