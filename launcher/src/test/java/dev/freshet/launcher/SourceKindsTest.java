package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.kafka.KafkaTopic;
import dev.freshet.testkit.kafka.TestKafka;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What lies downstream of ingest treats other kinds of source as it does PostgreSQL. */
class SourceKindsTest {
    private static final Map<String, String> CURRENT = Map.of("consistency", "upstream");

    private final Api api = SharedServer.api();

    @Test
    void aMysqlTableHasVersionsPluginsAndResyncs() {
        MysqlDatabase upstream = TestMysql.shared().newDatabase();
        upstream.execute("""
                CREATE TABLE Cart (Id varchar(8) PRIMARY KEY, Items json);
                CREATE TABLE notes (cart varchar(8) PRIMARY KEY,
                    CONSTRAINT of_cart FOREIGN KEY (cart) REFERENCES Cart (Id) ON DELETE CASCADE)""");
        JsonNode made = api.sql("CREATE SOURCE my FROM MYSQL '" + upstream.url() + "' FOR TABLES (notes) INTO my");
        assertThat(made.get("notices").toString()).contains("of_cart");

        exercise(
                "my",
                "AS SELECT \"Id\" AS id%s FROM my.Cart",
                "\"Items\"",
                (id, items) -> upstream.execute("REPLACE INTO Cart VALUES ('%s', '%s')".formatted(id, items)));

        upstream.execute("""
                DROP TABLE notes; RENAME TABLE Cart TO baskets; ALTER TABLE baskets CHANGE Id code varchar(9);
                DELETE FROM baskets WHERE code = 'a'""");
        api.sql("DROP SUBSOURCE my.notes");
        assertThat(column("TABLE my.sizes")).containsExactly("b2");
    }

    @Test
    void aTopicHasVersionsPluginsAndResyncs() {
        KafkaTopic topic = TestKafka.shared().newTopic(2);
        Api.Response made =
                api.call("POST", "/v1/sources", """
                {"name": "ka", "kind": "kafka", "url": "%s", "options": {"security_protocol": "plaintext"}}""".formatted(TestKafka.shared().address()));
        assertThat(made.status()).as(made.body()).isEqualTo(201);
        api.sql("CREATE SCHEMA ka");

        exercise(
                "ka", "WITH (envelope = 'upsert') AS SELECT key AS id%s FROM ka." + topic.name(), "value", topic::send);
    }

    /**
     * @param source also the name of a schema
     * @param definition of a subsource with the column {@code id}, and a place for one more
     * @param items the upstream's column of JSON arrays
     * @param put writes the row of an id upstream
     */
    private void exercise(String source, String definition, String items, BiConsumer<String, String> put) {
        put.accept("a", "[{\"sku\": \"w\"}]");
        api.sql("""
                CREATE SUBSOURCE %1$s.ids %2$s;
                CREATE ALIAS %1$s.carts FOR %1$s.ids;
                CREATE MATERIALIZED VIEW %1$s.sizes AS SELECT id || count(*) AS size FROM %1$s.carts GROUP BY id""".formatted(source, definition.formatted("")));
        String sizes = "TABLE " + source + ".sizes";
        assertThat(column(sizes)).containsExactly("a1");

        api.sql("CREATE SUBSOURCE " + source + ".skus " + definition.formatted(", " + items + " AS items")
                + " TRANSFORM USING json_explode (column = 'items', path = '$') RETURNS (id text, sku text)");
        put.accept("a", "[{\"sku\": \"x\"}]");
        put.accept("b", "[{\"sku\": \"y\"}, {\"sku\": \"y\"}]");
        String skus = "SELECT sku FROM " + source + ".skus";
        assertThat(column(skus)).containsExactlyInAnyOrder("x", "y", "y");
        assertThat(column(sizes)).containsExactlyInAnyOrder("a1", "b1");

        api.sql("ALTER ALIAS %1$s.carts SET %1$s.skus".formatted(source));
        assertThat(column(sizes)).containsExactlyInAnyOrder("a1", "b2");

        api.sql("ALTER SOURCE " + source + " RESYNC");
        put.accept("a", "[{\"sku\": \"z\"}]");
        assertThat(column(skus)).containsExactlyInAnyOrder("z", "y", "y");
        assertThat(column("TABLE " + source + ".ids")).containsExactlyInAnyOrder("a", "b");
        for (String subsource : List.of(".ids", ".skus")) {
            assertThat(api.rows("VERIFY SUBSOURCE " + source + subsource, Map.of()))
                    .isEmpty();
        }

        for (String path : List.of("/v1/sources/" + source, "/v1/subsources/" + source + ".skus")) {
            assertThat(api.call("PUT", path, api.get(path).ok().toString()).ok().get("changes"))
                    .as(path)
                    .isEmpty();
        }
    }

    private List<String> column(String query) {
        return api.rows(query, CURRENT).stream().map(row -> row.get(0)).toList();
    }
}
