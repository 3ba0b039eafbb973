package dev.freshet.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.ViewRunner;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.sql.syntax.Term;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StatementsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '¦', textBlock = """
            a / b::numeric                     ==> a / (b::numeric)
            -a::int                            ==> -(a::int)
            -a ^ b ^ c                         ==> ((-a) ^ b) ^ c
            a + b * c - d % e                  ==> (a + (b * c)) - (d % e)
            a || b + c || d                    ==> (a || (b + c)) || d
            @ a + b || c                       ==> (@ (a + b)) || c
            a -> 'x' ->> 'y' = b               ==> ((a -> 'x') ->> 'y') = b
            a + b AT TIME ZONE c               ==> a + timezone(c, b)
            NOT a = b AND c OR d AND e         ==> ((NOT (a = b)) AND c) OR (d AND e)
            a = b IS NULL                      ==> (a = b) IS NULL
            a IS NULL = b                      ==> (a IS NULL) = b
            a = NOT b                          ==> a = (NOT b)
            NOT a IS TRUE                      ==> NOT (a IS TRUE)
            a NOTNULL                          ==> NOT (a IS NULL)
            a = b IN (c, d)                    ==> a = (b IN (c, d))
            a BETWEEN b AND c + d AND e        ==> (a >= b AND a <= (c + d)) AND e
            a NOT ILIKE b || c                 ==> a !~~* (b || c)
            a LIKE b ESCAPE c                  ==> a ~~ like_escape(b, c)
            a IS NOT DISTINCT FROM b = c AND d ==> (NOT (a IS DISTINCT FROM (b = c))) AND d
            a<-1                               ==> a < (-1)
            a*-b!=c                            ==> (a * (-b)) <> c
            a+/* x /* y */ z */b--c            ==> a + b
            Date + TIME + Value + KEY          ==> "date" + "time" + "value" + "key"
            t.Select + ÄB                      ==> t."select" + "Äb"
            date '2020-01-02'                  ==> '2020-01-02'::date
            interval '90' day                  ==> '90 day'::interval
            timestamp(3) with time zone 'x'    ==> CAST('x' AS timestamptz(3))
            a::double precision ARRAY          ==> a::float8[]
            a::char || b::dec(5) || c::float(9) ==> a::bpchar(1) || b::numeric(5,0) || c::real
            trim(leading 'x' from a)           ==> ltrim(a, 'x')
            substring(a for 2)                 ==> pg_catalog.substring(a, 1, 2)
            position(a in b)                   ==> "position"(b, a)
            extract(Year from a)               ==> "extract"('year', a)
            """)
    void readsExpressionsAsPostgresDoes(String written, String meant) {
        assertThat(withoutPositions(written)).isEqualTo(withoutPositions(meant));
    }

    static Stream<List<String>> strings() {
        return Stream.of(
                List.of("'it''s \\n; -- /*'", "it's \\n; -- /*"),
                List.of("E'a\\n\\'\\\\\\q'", "a\n'\\q"),
                List.of("e'\\101\\x42\\303\\251\\u00e9\\U0001F600\\ud83d\\ude00'", "ABéé😀😀"),
                List.of("'one' -- comment\n  'two'", "onetwo"),
                List.of("$$a'$b$$", "a'$b"),
                List.of("$x$ $$ $y$ $x$", " $$ $y$ "));
    }

    @ParameterizedTest
    @MethodSource("strings")
    void decodesStrings(List<String> example) {
        assertThat(firstTerm(example.get(0))).isEqualTo(new Term.Untyped(example.get(1), 8));
    }

    /** In each row, the error is where the arrow points. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '¦', textBlock = """
            →SELEC 1                                       ==> syntax error at or near "selec"
            SELECT 1 +→                                    ==> syntax error at end of input
            SELECT '😀', a FROM t WHERE →FROM              ==> syntax error at or near "from"
            SELECT 1; SELECT (a, →) FROM t                 ==> syntax error at or near ")"
            SELECT * FROM t JOIN u →WHERE a                ==> syntax error at or near "where"
            SELECT f(a, g(b →c))                           ==> syntax error at or near "c"
            SELECT a FROM t GROUP →a                       ==> syntax error at or near "a"
            SELECT a < b →< c                              ==> syntax error at or near "<"
            SELECT 1 →'hunter2'                            ==> syntax error at or near a string
            SELECT →'hunter2                               ==> unterminated quoted string
            SELECT →$a$hunter2$b$                          ==> unterminated dollar-quoted string
            SELECT →"a                                     ==> unterminated quoted identifier
            SELECT →""                                     ==> zero-length quoted identifier
            SELECT 1 →/* /* */                             ==> unterminated /* comment
            SELECT a→\u00A0FROM t                          ==> syntax error at the invisible character U+00A0 (NO-BREAK SPACE)
            SELECT 1→\u200B                                ==> syntax error at the invisible character U+200B (ZERO WIDTH SPACE)
            SELECT →12ab                                   ==> trailing junk after a number
            SELECT →E'\\377'                               ==> a string's escapes are not valid UTF-8
            SELECT →E'\\0'                                 ==> SQL may not hold a zero byte or an unpaired surrogate
            (SELECT 1 LIMIT 1) →LIMIT 2                    ==> multiple LIMIT clauses not allowed
            CREATE SECRET s AS →hunter2                    ==> syntax error in CREATE SECRET
            CREATE OR REPLACE SECRET s AS →hunter2         ==> syntax error in CREATE SECRET
            CREATE SOURCE s FROM POSTGRES 'a:b'→hunter2'@' ==> syntax error in CREATE SOURCE
            """)
    void pointsAtSyntaxErrors(String marked, String detail) {
        assertRefused(marked, ErrorCode.SYNTAX_ERROR, detail);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '¦', textBlock = """
            SELECT * FROM jsonb_to_record(j) AS r(→x int)                       ==> a column definition list
            WITH RECURSIVE t AS (TABLE t) →CYCLE a SET b USING c TABLE t        ==> CYCLE in a recursive query
            SELECT a[1:2]→[1:2]                                                 ==> a slice of several dimensions
            SELECT a →COLLATE "de_DE"                                           ==> the collation "de_DE"
            SELECT →CURRENT_USER                                                ==> CURRENT_USER
            SELECT f(→a => 1)                                                   ==> a named argument
            CREATE SUBSOURCE x AS →SELECT a FROM s.p.t UNION SELECT 1           ==> in a subsource, WITH, VALUES or a set operation
            CREATE SUBSOURCE x AS →WITH w AS (SELECT 1) SELECT a FROM s.p.t     ==> in a subsource, WITH, VALUES or a set operation
            CREATE SUBSOURCE x AS →SELECT DISTINCT ON (a) a FROM s.p.t          ==> in a subsource, DISTINCT, GROUP BY, WINDOW, ORDER BY or LIMIT
            SELECT 1; →INSERT INTO t VALUES (1)                                 ==> INSERT
            →update t SET a = 1                                                 ==> UPDATE
            →DELETE FROM t                                                      ==> DELETE
            →CREATE VIEW v AS SELECT 1                                          ==> CREATE VIEW
            ALTER SUBSOURCE s SET (→partitions = 2)                             ==> the option "partitions"
            ALTER SUBSOURCE s.a →OWNER TO b                                     ==> ALTER SUBSOURCE ... OWNER
            ALTER SOURCE s →OWNER TO 'postgresql://a:hunter2@h'                 ==> ALTER SOURCE ... OWNER
            CREATE SOURCE s FROM →ORACLE 'oracle://h'                           ==> a source FROM ORACLE
            CREATE SOURCE s FROM MYSQL 'mysql://h' WITH (→publication = 'p')    ==> the option "publication"
            CREATE SOURCE s FROM POSTGRES 'postgres://h' WITH (→ssl_ca = 'a')   ==> the option "ssl_ca"
            CREATE MATERIALIZED VIEW v WITH (→fillfactor = 50) AS SELECT 1      ==> the option "fillfactor"
            CREATE INDEX ON t (→lower(a))                                       ==> an index on an expression
            CREATE SUBSOURCE x WITH (→colour = 1) AS SELECT a FROM s.p.t        ==> the option "colour"
            """)
    void refusesByNameWhatItCannotRun(String marked, String name) {
        assertRefused(marked, ErrorCode.UNSUPPORTED, name + " is not supported");
    }

    @Test
    void splitsOnlyAtSemicolonsBetweenStatements() {
        assertThat(Statements.parse("; SELECT ';' /* ; */ ;; SHOW CREATE ALL; SHOW CREATE INDEX s.i -- ;"))
                .hasSize(3)
                .endsWith(
                        new Statement.ShowCreateAll(25),
                        new Statement.ShowCreate(new ObjectName(ObjectKind.INDEX, "s", "i"), 42));
        assertThat(Statements.parse(" -- nothing\n")).isEmpty();
    }

    @Test
    void withDataIsNoPartOfAView() {
        assertThat(Statements.parse("CREATE MATERIALIZED VIEW v AS SELECT data FROM f() data WITH DATA"))
                .isEqualTo(Statements.parse("CREATE MATERIALIZED VIEW v AS SELECT data FROM f() data"));
    }

    @Test
    void analyzeMayStandInParentheses() {
        assertThat(Statements.parse("EXPLAIN (ANALYZE) (SELECT 1); EXPLAIN ANALYSE SELECT 1; EXPLAIN (SELECT 1)"))
                .extracting(statement -> ((Statement.Explain) statement).analyze())
                .containsExactly(true, true, false);
    }

    @Test
    void aViewKeepsItsQueryAsWrittenAndItsPlace() {
        Statement statement = Statements.parse("/*😀*/ CREATE MATERIALIZED VIEW v (a) AS Select /* one */ 1 -- end")
                .get(0);
        Command view = new Command.CreateView(
                new QualifiedName("public", "v"),
                List.of("a"),
                "Select /* one */ 1",
                40,
                null,
                ViewRunner.LOCAL,
                IfTaken.FAIL);
        assertThat(statement).isEqualTo(new Statement.Change(view, 7));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", textBlock = """
            (s.t)               ==> s.t
            (s.t AS u)          ==> u
            (s.t) INTO i        ==> i.t
            (t AS u) INTO i     ==> i.u
            (t AS s.u) INTO i   ==> s.u
            """)
    void namesTheSubsourceOfEachListedTable(String clause, String subsource) {
        Statement.Change change =
                (Statement.Change) Statements.parse("CREATE SOURCE s FROM POSTGRES 'url' FOR TABLES " + clause)
                        .get(0);
        assertThat(((Command.CreateSource) change.command()).tables().get(0).subsource())
                .hasToString(subsource);
    }

    private static void assertRefused(String marked, ErrorCode code, String detail) {
        FreshetException failure =
                catchThrowableOfType(FreshetException.class, () -> Statements.parse(marked.replace("→", "")));
        assertThat(failure).hasMessage(detail);
        assertThat(failure.code()).isEqualTo(code);
        assertThat(failure.position()).isEqualTo(marked.codePointCount(0, marked.indexOf('→')) + 1);
    }

    private static Term firstTerm(String expression) {
        return ((Select) Statements.parseQuery("SELECT " + expression, 0).body())
                .items()
                .get(0)
                .term();
    }

    private static String withoutPositions(String expression) {
        Select.Item item = ((Select)
                        Statements.parseQuery("SELECT " + expression, 0).body())
                .items()
                .get(0);
        return item.toString().replaceAll(", position=\\d+", "");
    }
}
