package dev.freshet.benchmarks.tpch;

import java.util.regex.Pattern;

/**
 * Some of the TPC-H queries. Their joins are written in a good order, since Flink keeps the one that it is given, and they
 * are sorted only under a limit, as Flink demands.
 */
enum Query {
    Q1("""
            SELECT l_returnflag, l_linestatus, sum(l_quantity) AS sum_qty, sum(l_extendedprice) AS sum_base_price,
              sum(l_extendedprice * (1 - l_discount)) AS sum_disc_price,
              sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge,
              avg(l_quantity) AS avg_qty, avg(l_extendedprice) AS avg_price, avg(l_discount) AS avg_disc, count(*) AS count_order
            FROM lineitem WHERE l_shipdate <= date '1998-09-02' GROUP BY l_returnflag, l_linestatus"""),
    Q3("""
            SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority
            FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
            WHERE c_mktsegment = 'BUILDING' AND o_orderdate < date '1995-03-15' AND l_shipdate > date '1995-03-15'
            GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10"""),
    Q5("""
            SELECT n_name, sum(l_extendedprice * (1 - l_discount)) AS revenue
            FROM region JOIN nation ON n_regionkey = r_regionkey JOIN customer ON c_nationkey = n_nationkey
            JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey
            JOIN supplier ON l_suppkey = s_suppkey AND c_nationkey = s_nationkey
            WHERE r_name = 'ASIA' AND o_orderdate >= date '1994-01-01' AND o_orderdate < date '1995-01-01' GROUP BY n_name"""),
    Q6("""
            SELECT sum(l_extendedprice * l_discount) AS revenue FROM lineitem
            WHERE l_shipdate >= date '1994-01-01' AND l_shipdate < date '1995-01-01'
              AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"""),
    Q9("""
            SELECT n_name, o_year, sum(amount) AS sum_profit FROM (
              SELECT n_name, extract(year FROM o_orderdate) AS o_year,
                l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity AS amount
              FROM part JOIN partsupp ON ps_partkey = p_partkey JOIN supplier ON s_suppkey = ps_suppkey
              JOIN nation ON s_nationkey = n_nationkey JOIN lineitem ON ps_suppkey = l_suppkey AND ps_partkey = l_partkey
              JOIN orders ON o_orderkey = l_orderkey WHERE p_name LIKE '%green%') AS profit
            GROUP BY n_name, o_year"""),
    Q10("""
            SELECT c_custkey, c_name, sum(l_extendedprice * (1 - l_discount)) AS revenue, c_acctbal, n_name, c_address, c_phone, c_comment
            FROM orders JOIN customer ON c_custkey = o_custkey JOIN nation ON c_nationkey = n_nationkey
            JOIN lineitem ON l_orderkey = o_orderkey
            WHERE o_orderdate >= date '1993-10-01' AND o_orderdate < date '1994-01-01' AND l_returnflag = 'R'
            GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment ORDER BY revenue DESC LIMIT 20"""),
    Q18("""
            SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) AS quantity
            FROM (SELECT * FROM orders WHERE o_orderkey IN (
              SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 300)) AS big
            JOIN customer ON c_custkey = o_custkey JOIN lineitem ON o_orderkey = l_orderkey
            GROUP BY c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice ORDER BY o_totalprice DESC, o_orderdate LIMIT 100""");

    final String sql;

    Query(String sql) {
        this.sql = sql;
    }

    boolean reads(String table) {
        return Pattern.compile("\\b" + table + "\\b").matcher(sql).find();
    }
}
