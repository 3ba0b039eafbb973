-- Rounds of changes to the TPC-H tables. Each happens at one time, and between them they change every query's answer.

-- New orders with their lines, some for customers who had none, and new customers, parts and suppliers.
WITH new_orders AS (
  INSERT INTO orders
  SELECT o_orderkey + 100000, o_custkey + 1, o_orderstatus, o_totalprice + 1, o_orderdate, o_orderpriority, o_clerk,
         o_shippriority, o_comment
  FROM orders WHERE o_orderkey % 23 = 0),
new_lines AS (
  INSERT INTO lineitem
  SELECT l_orderkey + 100000, l_partkey, l_suppkey, l_linenumber, l_quantity + 15, l_extendedprice + 999, l_discount,
         l_tax, l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment
  FROM lineitem WHERE l_orderkey % 23 = 0),
new_customers AS (
  INSERT INTO customer
  SELECT c_custkey + 10000, c_name, c_address, c_nationkey, c_phone, c_acctbal + 500, c_mktsegment, c_comment
  FROM customer WHERE c_custkey % 17 = 0),
new_parts AS (
  INSERT INTO part
  SELECT p_partkey + 10000, p_name, p_mfgr, p_brand, 'SMALL PLATED BRASS', 15, p_container, p_retailprice, p_comment
  FROM part WHERE p_partkey % 97 = 0),
new_suppliers AS (
  INSERT INTO supplier
  SELECT s_suppkey + 1000, 'New ' || s_suppkey, s_address, 7, s_phone, s_acctbal, s_comment FROM supplier)
INSERT INTO partsupp
SELECT ps_partkey + 10000, ps_suppkey + 1000, ps_availqty, ps_supplycost + 1, ps_comment
FROM partsupp WHERE ps_partkey % 97 = 0;

-- Updates of join keys, filtered columns and measures, in every table but the regions.
WITH lines AS (
  UPDATE lineitem SET l_discount = 0.06, l_receiptdate = l_receiptdate - 20, l_suppkey = l_suppkey % 100 + 1
  WHERE (l_orderkey + l_linenumber) % 41 = 0),
moved_orders AS (
  UPDATE orders SET o_custkey = o_custkey % 1500 + 2, o_orderdate = o_orderdate - 45 WHERE o_orderkey % 37 = 0),
customers AS (
  UPDATE customer SET c_mktsegment = 'BUILDING', c_nationkey = (c_nationkey + 1) % 25 WHERE c_custkey % 29 = 0),
parts AS (
  UPDATE part SET p_brand = 'Brand#23', p_container = 'MED BOX', p_size = 9, p_name = 'forest green'
  WHERE p_partkey % 31 = 0),
offers AS (UPDATE partsupp SET ps_supplycost = ps_supplycost / 2 WHERE (ps_partkey + ps_suppkey) % 19 = 0),
suppliers AS (
  UPDATE supplier SET s_nationkey = (ARRAY[2, 3, 20])[s_suppkey % 3 + 1], s_comment = 'Customer Complaints'
  WHERE s_suppkey % 11 = 0 OR s_suppkey % 5 = 1)
UPDATE nation SET n_regionkey = 2 WHERE n_name = 'EGYPT';

-- Deletes, which leave some rows without the rows that they refer to. Order 47714 heads Q3.
WITH lines AS (DELETE FROM lineitem WHERE l_orderkey % 43 = 0 OR (l_orderkey + l_linenumber) % 53 = 0),
old_orders AS (DELETE FROM orders WHERE o_orderkey % 43 = 0 OR o_custkey % 47 = 0 OR o_orderkey = 47714),
customers AS (DELETE FROM customer WHERE c_custkey % 59 = 0),
parts AS (DELETE FROM part WHERE p_partkey % 62 = 0),
offers AS (DELETE FROM partsupp WHERE (ps_partkey + ps_suppkey) % 38 = 0),
suppliers AS (DELETE FROM supplier WHERE s_suppkey % 22 = 0 OR s_suppkey = 21)
UPDATE region SET r_name = CASE r_name WHEN 'ASIA' THEN 'AFRICA' WHEN 'AFRICA' THEN 'ASIA' ELSE r_name END;
