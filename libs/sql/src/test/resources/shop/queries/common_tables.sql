WITH unused AS (SELECT 1 / 0), big(n) AS (SELECT id, total FROM orders WHERE total > 40) TABLE big;
WITH t AS (SELECT customer_id, sum(total) AS s FROM orders GROUP BY 1) SELECT * FROM t WHERE s = (SELECT max(s) FROM t);
WITH orders AS (SELECT id FROM orders WHERE id < 5), b AS (SELECT x.id FROM orders x, orders y) SELECT count(*) FROM b, public.orders;
SELECT id, (WITH mine AS (SELECT total FROM orders WHERE customer_id = c.id) SELECT count(*) FROM mine WHERE total < (SELECT max(total) FROM mine)) FROM customers c;
WITH t AS (SELECT id FROM orders ORDER BY total, id) SELECT (SELECT array_agg(id) FROM t) AS a, (SELECT count(*) FROM t) AS n;
WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM t WHERE n < 5) SELECT sum(n) FROM t;
WITH RECURSIVE r(id) AS (SELECT 1::bigint UNION SELECT 2 UNION SELECT o.customer_id FROM r JOIN orders o USING (id)) SELECT a.id FROM r a JOIN r b USING (id);
WITH RECURSIVE p AS (SELECT id, ARRAY[id] AS path FROM orders WHERE id < 4 UNION ALL SELECT o.customer_id, path || o.customer_id FROM p JOIN orders o USING (id) WHERE o.customer_id <> ALL (path)) TABLE p;
WITH RECURSIVE plain AS (SELECT 1 AS n UNION SELECT 2) TABLE plain;
