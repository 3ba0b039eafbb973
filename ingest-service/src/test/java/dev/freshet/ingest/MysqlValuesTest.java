package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.ingest.mysql.MysqlAccount;
import dev.freshet.model.catalog.Mirror;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MysqlValuesTest extends OnMysql {
    private static final String LENIENT = "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+05:30'; ";

    /** A type, then pairs of a literal and the text that it must give. */
    private static final String[][] CASES = {
        {"tinyint(1)", "-128", "-128", "2", "2"},
        {"tinyint unsigned", "255", "255"},
        {"smallint unsigned", "65535", "65535"},
        {"mediumint", "-8388608", "-8388608"},
        {"mediumint unsigned", "16777215", "16777215"},
        {"int(12) unsigned zerofill", "4294967295", "4294967295", "7", "7"},
        {"bigint", "-9223372036854775808", "-9223372036854775808"},
        {"bigint unsigned", "18446744073709551615", "18446744073709551615"},
        {
            "decimal(65,30)",
            "-1234567890123.000000000000000000000000000001",
            "-1234567890123.000000000000000000000000000001"
        },
        {"decimal(5,2)", "0", "0.00", "-0.05", "-0.05", "999.99", "999.99"},
        {"decimal(18,0)", "-999999999999999999", "-999999999999999999"},
        {"float", "16777216", "1.6777216e+07", "0.1", "0.1"},
        {"double", "-1.7976931348623157e308", "-1.7976931348623157e+308"},
        {"bit(1)", "1", "t", "0", "f"},
        {"bit(10)", "b'1000000001'", "513"},
        {"bit(64)", "18446744073709551615", "18446744073709551615"},
        {"enum('a,b', 'it''s', 'é\\\\')", "'a,b'", "a,b", "2", "it's", "3", "é\\", "'wrong'", ""},
        {"set('x', 'y z', 'w''')", "'w'',x'", "x,w'", "''", ""},
        {
            "json",
            "'{\"a\": [1, 2.5, null, \"é\"], \"bb\": {}}'",
            "{\"a\": [1, 2.5, null, \"é\"], \"bb\": {}}",
            "'null'",
            "null"
        },
        {"blob", "x'00ff00'", "\\x00ff00", "''", "\\x"},
        {"longblob", "repeat(x'ab', 70000)", "\\x" + "ab".repeat(70000)},
        {"binary(4)", "x'01'", "\\x01000000"},
        {"varbinary(300)", "x'0100'", "\\x0100"},
        {"char(100)", "'pad  '", "pad"},
        {"varchar(9) CHARACTER SET latin1", "'é€ '", "é€ ", "x'81'", "\u0081"},
        {"char(9) CHARACTER SET ucs2", "'Ωé'", "Ωé"},
        {"text CHARACTER SET utf8mb4", "'🌊\\n'", "🌊\n"},
        {"year", "1901", "1901", "0", "0"},
        {"date", "'0000-00-00'", null, "'0045-03-15'", "0045-03-15", "'2024-02-31'", "2024-02-31"},
        {"datetime", "'0000-00-00 00:00:00'", null, "'0099-12-31 23:59:59'", "0099-12-31 23:59:59"},
        {"datetime(6)", "'9999-12-31 23:59:59.000001'", "9999-12-31 23:59:59.000001"},
        {"timestamp(3) NULL", "'2024-03-31 02:30:00.120'", "2024-03-30 21:00:00.12+00", "0", null},
        {"time", "'-838:59:59'", "-838:59:59"},
        {"time(1)", "'-00:00:00.5'", "-00:00:00.5", "'12:00:01.1'", "12:00:01.1"},
        {"time(6)", "'-01:02:03.000004'", "-01:02:03.000004"},
        {"point", "point(1, 2)", "\\x000000000101000000000000000000f03f0000000000000040"},
        {"int DEFAULT 7", "NULL", null, "DEFAULT", "7"},
        {"varchar(5) DEFAULT 'x'", "NULL", null}
    };

    @Test
    void snapshotAndStreamGiveTheSameRightText() {
        String columns = IntStream.range(0, CASES.length)
                .mapToObj(index -> "c" + index + " " + CASES[index][0])
                .collect(Collectors.joining(", "));
        database.execute("SET GLOBAL time_zone = '-08:00'");
        try {
            Mirror streamed = mysql.create("t", "(id int PRIMARY KEY, " + columns + ")");
            List<List<String>> expected =
                    IntStream.range(0, 5).mapToObj(this::insert).toList();
            Mirror copied = mysql.follow("t");

            assertThat(ingest.contents(streamed).rows()).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(ingest.contents(copied).rows()).containsExactlyInAnyOrderElementsOf(expected);
        } finally {
            database.execute("SET GLOBAL time_zone = DEFAULT");
        }
    }

    @Test
    void theTypesOfOneServerAloneAgreeToo() {
        Mirror streamed = mysql.create("t", mariadb ? "(a uuid, b inet4, c inet6)" : "(a json, b json, c json)");
        database.execute(
                mariadb
                        ? "INSERT INTO t VALUES ('123e4567-e89b-12d3-a456-426655440000', '10.0.0.0', '2001:db8::')"
                        : "INSERT INTO t VALUES (json_array(1.50, 18446744073709551615, -70000, 1e100, true),"
                                + " json_array(timestamp '2024-01-02 03:04:05.6', date '2024-01-02', time '-01:02:03', x'00'),"
                                + " json_object('long', repeat('x', 70000), '', json_array()))");

        List<List<String>> copied = ingest.contents(mysql.follow("t")).rows();

        assertThat(ingest.contents(streamed).rows()).isEqualTo(copied);
        assertThat(copied.get(0).get(0))
                .startsWith(mariadb ? "123e4567-e89b-12d3-a456-426655440000" : "[1.50, 18446744073709551615, -70000, ");
    }

    @Test
    void labelsThatTheCatalogCannotShowAreFoundOrWarnedOf() {
        database.execute("CREATE TABLE t (e enum('🌊', '?', 'it''s\\\\🔥'), s set('🌊', '🔥', 'why?') NOT NULL)"
                + " COLLATE utf8mb4_bin; INSERT INTO t VALUES (1, 7), (2, 0)");
        if (!mariadb) {
            assertThat(new MysqlAccount(database, "reader_" + database.name())
                            .describe("t")
                            .notices())
                    .hasSize(2)
                    .allMatch(notice -> notice.contains("question mark"));
            return;
        }
        Mirror mirror = mysql.follow("t");

        database.execute("INSERT INTO t VALUES (3, 2)");

        mysql.assertEqual(mirror, "SELECT * FROM t");
    }

    /** Inserts the row that has each case's value at an index, or else NULL, and returns what it must give. */
    private List<String> insert(int index) {
        List<String> literals = new ArrayList<>(List.of(Integer.toString(index)));
        List<String> expected = new ArrayList<>(literals);
        for (String[] column : CASES) {
            boolean has = 2 * index + 1 < column.length;
            literals.add(has ? column[2 * index + 1] : "NULL");
            expected.add(has ? column[2 * index + 2] : null);
        }
        database.execute(LENIENT + "INSERT INTO t VALUES (" + String.join(", ", literals) + ")");
        return expected;
    }
}
