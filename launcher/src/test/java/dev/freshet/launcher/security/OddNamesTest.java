package dev.freshet.launcher.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Names and values that would do something, wherever they were taken for anything but text. */
class OddNamesTest {
    private static final String TABLE = "t\"`'\\; DROP TABLE canary; -- ? {d} $1 %s/<b>";
    private static final String COLUMN = "c\"`'\\\r\nid: 1\n\n? :a {fn x} /* $$";
    private static final String VALUE = "'); DROP TABLE canary; --\r\n\r\nevent: forged\t\\N\\. <script>";

    private final Api api = SharedServer.api();

    @Test
    void stayTextInPostgresqlAndInHeadersAndFeeds() {
        String schema = quote("odd\"' ?");
        String table = schema + "." + quote(TABLE);
        String publication = "p\"', ?\\";
        TestDatabase upstream = TestPostgres.shared().newDatabase();
        upstream.execute(
                "CREATE SCHEMA %s; CREATE TABLE canary (id int PRIMARY KEY); CREATE TABLE %s (%s text PRIMARY KEY); CREATE PUBLICATION %s FOR TABLE %2$s"
                        .formatted(schema, table, quote(COLUMN), quote(publication)));
        upstream.execute("INSERT INTO " + table + " VALUES (" + literal(VALUE) + ")");

        api.sql("CREATE SOURCE %s FROM POSTGRES '%s' FOR TABLES (%s)".formatted(quote(TABLE), upstream.url(), table));
        api.sql("CREATE SOURCE odd_given FROM POSTGRES '%s' WITH (publication = %s) FOR TABLES (%s AS given) INTO odd"
                .formatted(upstream.url(), literal(publication), table));
        api.assertSame(upstream, "TABLE " + table);
        upstream.execute("INSERT INTO " + table + " VALUES (" + literal(VALUE + 2) + ")");
        api.assertSame(upstream, "TABLE " + table);
        api.assertSame(upstream, "TABLE odd.given", "TABLE " + table);
        assertThat(api.rows("VERIFY SUBSOURCE " + table, Map.of())).isEmpty();

        long time = api.caughtUp(table);
        String path = "/v1/relations/" + encode("odd\"' ?." + TABLE);
        String filter = "?" + encode(COLUMN) + "=eq." + encode(VALUE);
        assertThat(api.get(path + "/rows" + filter)
                        .ok()
                        .get("rows")
                        .valueStream()
                        .map(row -> row.get(COLUMN).asString()))
                .containsExactly(VALUE);
        Api.Response events = api.call(
                "GET",
                path + "/changes" + filter + "&asOf=" + time + "&until=" + time,
                "",
                "Accept",
                "text/event-stream");
        assertThat(events.body().lines().filter(line -> !line.isEmpty()))
                .allMatch(line -> line.matches("data: ?\\{.*}|id: ?" + time + "|event: ?(columns|change|progress)"))
                .filteredOn(line -> line.contains("forged"))
                .hasSize(1);
        assertThat(events.headers().allValues("X-Content-Type-Options")).containsExactly("nosniff");

        api.sql("DROP SUBSOURCE " + table);
        api.sql("DROP SOURCE " + quote(TABLE) + " CASCADE");
        assertThat(upstream.rows("TABLE canary")).isEmpty();
    }

    @Test
    void stayTextInMysql() {
        String table = "`" + TABLE.replace("`", "``") + "`";
        MysqlDatabase upstream = TestMysql.shared().newDatabase();
        upstream.execute("CREATE TABLE canary (id int PRIMARY KEY)");
        upstream.execute("CREATE TABLE " + table + " (`" + COLUMN.replace("`", "``") + "` varchar(99) PRIMARY KEY)");
        upstream.execute("INSERT INTO " + table + " VALUES (" + literal(VALUE.replace("\\", "\\\\")) + ")");

        api.sql("CREATE SOURCE odd_mysql FROM MYSQL '%s' FOR TABLES (%s AS mysql) INTO odd"
                .formatted(upstream.url(), quote(TABLE)));
        api.assertSame(upstream, "TABLE odd.mysql", "SELECT * FROM " + table);
        upstream.execute("ALTER TABLE " + table + " ADD COLUMN `?``` int FIRST");
        upstream.execute("INSERT INTO " + table + " VALUES (1, 'later')");

        assertThat(api.rows(
                        "SELECT " + quote(COLUMN) + " FROM odd.mysql ORDER BY 1", Map.of("consistency", "upstream")))
                .containsExactly(List.of(VALUE), List.of("later"));
        assertThat(upstream.rows("SELECT * FROM canary")).isEmpty();
    }

    @Test
    void aNameAddsNoHeader() {
        String name = "odd\r\nSet-Cookie: a=b";

        Api.Response created =
                api.call("POST", "/v1/schemas", JsonMapper.shared().writeValueAsString(Map.of("name", name)));

        assertThat(created.status()).as(created.body()).isEqualTo(201);
        assertThat(created.headers().firstValue("Set-Cookie")).isEmpty();
        assertThat(api.get(created.headers().firstValue("Location").orElseThrow())
                        .ok()
                        .get("name")
                        .asString())
                .isEqualTo(name);
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String literal(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
