-- Conditions around outer joins.
SELECT c.id AS customer, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND c.score > 0.5 AND o.total > 0 WHERE c.region <> 'south';
SELECT c.id AS customer, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.total > 20 OR o.total IS NULL;
SELECT c.id AS customer, o.id FROM customers c FULL JOIN orders o ON o.customer_id = c.id WHERE o.total + 1 > 20;
SELECT c.id AS customer, o.id FROM customers c FULL JOIN orders o ON o.customer_id = c.id WHERE c.region = 'north';
SELECT c.id AS customer, o.id, line FROM customers c LEFT JOIN orders o ON o.customer_id = c.id JOIN sales.lines ON order_id = o.id;
SELECT c.id, one FROM customers c LEFT JOIN (SELECT customer_id, 1 AS one FROM orders) o ON o.customer_id = c.id WHERE coalesce(one, 2) = 2;
SELECT c.id AS customer, o.id FROM customers c JOIN orders o ON o.customer_id = c.id WHERE (region = 'north' AND status = 'paid') OR (region = 'west' AND total > 30);

-- seeks: customers(id)
-- seeks: orders(customer_id)
SELECT c.id AS customer, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE c.id = 4;

-- What can fail stays behind what guards it.
SELECT order_id, line FROM (SELECT * FROM sales.lines JOIN (VALUES (1), (2)) t(n) ON quantity = n OFFSET 0) t WHERE 6 / quantity > 3;
SELECT * FROM (SELECT quantity FROM sales.lines GROUP BY quantity HAVING sum(quantity) > 0 OFFSET 0) t WHERE 6 / quantity > 1;
SELECT * FROM (SELECT * FROM sales.lines l WHERE EXISTS (SELECT FROM (VALUES (1), (2)) t(n) WHERE n = quantity) OFFSET 0) t WHERE 6 / quantity > 3;

-- Unions, windows and shared parts.
SELECT n FROM (SELECT id AS n, status FROM orders UNION ALL SELECT id, region FROM customers) t WHERE n < 5 AND status <> 'new';
SELECT * FROM (SELECT id, status, sum(total) OVER (PARTITION BY status ORDER BY id) FROM orders) t WHERE status = 'paid' AND id > 10;
WITH big AS (SELECT * FROM orders WHERE total > 20) SELECT a.status, b.placed FROM big a JOIN big b ON a.customer_id = b.id;
WITH big AS (SELECT * FROM orders WHERE total > 20) SELECT count(*) FROM big a, big b;
SELECT id, floor FROM orders, (SELECT 20 AS floor) settings WHERE total > floor;

-- ordered
SELECT id, 'order' FROM orders UNION ALL SELECT id, 'customer' FROM customers ORDER BY 1 DESC, 2 LIMIT 5 OFFSET 2;

-- Ranks with a limit.
SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY status ORDER BY total, id) n FROM orders) t WHERE n <= 2 AND id > 5;
SELECT id, n FROM (SELECT id, row_number() OVER (PARTITION BY status ORDER BY total, id) n FROM orders) t WHERE n = 3;
SELECT id, n, d FROM (SELECT id, rank() OVER w n, dense_rank() OVER w d FROM orders WINDOW w AS (ORDER BY customer_id)) t WHERE 4 > n;
SELECT id FROM (SELECT id, dense_rank() OVER (ORDER BY customer_id) n FROM orders) t WHERE n <= 2;
SELECT id, total FROM (SELECT id, row_number() OVER w n, count(*) OVER () total FROM orders WINDOW w AS (ORDER BY id)) t WHERE n = 1;

-- A list of keys is a seek for each.
-- seeks: orders(id)
-- seeks: orders(id)
-- seeks: orders(id)
SELECT id, total FROM orders WHERE id IN (2, 8, 2, 99) AND total > 0;

-- parameters: 2 | 8
-- parameters: 4 | 4
-- parameters: null | 4
-- seeks: orders(customer_id, placed)
-- seeks: orders(customer_id, placed)
SELECT id FROM orders WHERE customer_id IN ($1, $2) AND placed > '2024-01-30';
