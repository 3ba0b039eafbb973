-- What random queries have found.
-- A condition fixes a column that is computed.
SELECT id FROM customers c WHERE score > 1 OR NOT EXISTS (
  SELECT FROM (SELECT row_number() OVER (PARTITION BY status ORDER BY id) AS place FROM orders WHERE customer_id = c.id) o WHERE place = 2);
SELECT id, id IN (SELECT n FROM (SELECT status, count(*) AS n FROM orders GROUP BY CUBE (status)) s WHERE n = 10) AS common FROM customers;
-- A subquery with a WITH clause is the same expression wherever it is written.
SELECT array_agg(DISTINCT (WITH RECURSIVE r(n) AS (SELECT c.id % 4 UNION SELECT n - 1 FROM r WHERE n > 0) SELECT sum(n) FROM r)
  ORDER BY (WITH RECURSIVE r(n) AS (SELECT c.id % 4 UNION SELECT n - 1 FROM r WHERE n > 0) SELECT sum(n) FROM r) DESC) FROM customers c;
SELECT (WITH o AS (SELECT customer_id, status FROM orders) SELECT count(*) FROM o a JOIN o b USING (status) WHERE a.customer_id = c.id) AS pairs
FROM customers c
WHERE (WITH o AS (SELECT customer_id, status FROM orders) SELECT count(*) FROM o a JOIN o b USING (status) WHERE a.customer_id = c.id) > 0;
-- A subquery in a recursive step makes it read the round before more than once.
WITH RECURSIVE r(id, n) AS (SELECT id::bigint, 0 FROM customers WHERE id < 5 UNION ALL
  SELECT (SELECT o.id + r.n FROM orders o WHERE o.customer_id < r.id ORDER BY 1 LIMIT 1), n + 1 FROM r WHERE n < 3) SELECT * FROM r;
WITH RECURSIVE r(id, n) AS (SELECT id, 0 FROM customers UNION SELECT id / 2, n + 1 FROM r
  WHERE n < 3 AND EXISTS (SELECT FROM orders WHERE customer_id = r.id GROUP BY CUBE (status) HAVING count(*) > 1)) SELECT * FROM r;
-- A recursion within a recursive step depends on that step's row.
WITH RECURSIVE r(id, n) AS (SELECT id::bigint, 0 FROM customers WHERE id BETWEEN 0 AND 6 UNION ALL
  SELECT (WITH RECURSIVE s(id) AS (SELECT r.id UNION SELECT o.customer_id FROM s JOIN orders o ON o.id = s.id + r.n) SELECT count(*) FROM s), n + 1
  FROM r WHERE n < 3) SELECT * FROM r;
-- An aggregate does not belong to an outer query just because it reads a WITH query that is correlated.
SELECT id, (WITH o AS (SELECT id FROM orders WHERE customer_id = c.id) SELECT sum((SELECT count(*) FROM o)) FROM o) AS square FROM customers c;
