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
