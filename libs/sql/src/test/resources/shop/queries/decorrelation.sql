-- Arguments that lift into a join's condition.
SELECT id FROM customers c WHERE EXISTS (SELECT FROM orders o WHERE o.customer_id = c.id AND o.total > c.score);
SELECT id FROM customers c WHERE NOT EXISTS (SELECT 1 / 0 FROM orders o WHERE o.customer_id = c.id AND c.region = 'north' LIMIT 1);
SELECT id, EXISTS (SELECT FROM orders o WHERE o.customer_id = c.id), EXISTS (SELECT max(id) FROM orders o WHERE o.id = c.id) AS always FROM customers c;
SELECT id, (SELECT count(*) + c.id / 2 FROM orders o WHERE o.customer_id = c.id), (SELECT max(total) FROM orders o WHERE o.customer_id = c.id AND c.score > 0.5) FROM customers c;
SELECT id FROM customers c WHERE (SELECT count(total) FROM orders o WHERE o.customer_id = c.id) = 0;
SELECT id, (SELECT count(*) FROM orders o WHERE o.customer_id = c.id HAVING count(*) < 2) FROM customers c;
SELECT id, (SELECT coalesce(name, 'nobody') FROM customers c WHERE c.id = o.customer_id) FROM orders o;
SELECT id, (SELECT count(*) FROM customers d WHERE d.region IS NOT DISTINCT FROM c.region) FROM customers c;
SELECT c.id AS customer, t.* FROM customers c LEFT JOIN LATERAL (SELECT id, 1 AS one, c.name FROM orders o WHERE o.customer_id = c.id ORDER BY total DESC, id LIMIT 2) t ON true;
SELECT c.id AS customer, t.* FROM customers c, LATERAL (SELECT id, rank() OVER (ORDER BY status) FROM orders o WHERE o.customer_id = c.id) t;
SELECT id FROM orders o WHERE total > (SELECT avg(total) FROM orders p WHERE p.status = o.status);
SELECT id, (SELECT notes::text FROM customers c WHERE c.id + 0 = o.customer_id), (SELECT code FROM customers c WHERE c.id::text = o.id::text), (SELECT notes FROM customers c WHERE -c.id::bigint = -o.id)::text AS again FROM orders o;

-- Arguments that need a domain, through each kind of operator.
SELECT id, (SELECT count(*) FROM orders p WHERE p.total < o.total) FROM orders o;
SELECT id, (SELECT sum(o.id + c.id) FROM orders o WHERE o.customer_id = c.id) FROM customers c;
SELECT c.id AS customer, t.* FROM customers c, LATERAL (SELECT id FROM orders WHERE customer_id = c.id UNION SELECT c.id EXCEPT SELECT line FROM sales.lines WHERE order_id = c.id) t;
SELECT c.id AS customer, t.* FROM customers c, LATERAL (SELECT a.id, b.order_id FROM (SELECT id FROM orders WHERE customer_id = c.id) a FULL JOIN (SELECT order_id FROM sales.lines WHERE quantity = c.score * 4) b ON a.id = b.order_id) t;
SELECT c.id AS customer, t.* FROM customers c, LATERAL (SELECT r.region, o.id FROM regions r LEFT JOIN orders o ON o.customer_id = c.id AND r.region = c.region) t;
SELECT c.id AS customer, t.* FROM customers c LEFT JOIN LATERAL (SELECT id FROM orders WHERE id < c.id ORDER BY id DESC LIMIT abs(c.id % 3) OFFSET 1) t ON true;
SELECT id, (WITH mine AS (SELECT total FROM orders WHERE customer_id = c.id) SELECT count(*) FROM mine WHERE total >= (SELECT avg(total) FROM mine)) FROM customers c;
SELECT id, (WITH RECURSIVE up(n) AS (SELECT c.id % 5 UNION ALL SELECT n + 1 FROM up WHERE n < c.id % 7) SELECT sum(n) FROM up) FROM customers c;
SELECT id, (SELECT max(v) FROM (VALUES (c.id), (3), (NULL)) t(v)) FROM customers c;
SELECT id, (SELECT sum(n) FROM generate_series(1, c.id % 4) n) FROM customers c;
SELECT c.id, n, place FROM customers c LEFT JOIN LATERAL generate_series(2, c.id % 4) WITH ORDINALITY t(n, place) ON true;
SELECT c.id, tag FROM customers c LEFT JOIN LATERAL json_array_elements_text(notes -> 'tags') tag ON true;
SELECT id, (SELECT count(*) FROM orders WHERE id::text < c.notes ->> 'n') FROM customers c;
SELECT v::text, (SELECT max(v::text || region) FROM regions) FROM (VALUES (1.0), (1.00), (NULL)) t(v);
SELECT v::text, (SELECT max(v::text || region) FROM regions) FROM (VALUES (interval '1 day'), (interval '24 hours')) t(v);

-- Arguments from further out.
SELECT region FROM regions r WHERE EXISTS (SELECT FROM customers c WHERE c.region = r.region AND NOT EXISTS (SELECT FROM orders o WHERE o.customer_id = c.id AND o.total > r.tax * 100));
SELECT region, (SELECT sum((SELECT count(*) FROM orders o WHERE o.customer_id = c.id AND o.total > r.tax)) FROM customers c WHERE c.region <> r.region) FROM regions r;
SELECT id FROM customers c WHERE (SELECT max(id) FROM orders WHERE customer_id = c.id) IN (SELECT order_id FROM sales.lines WHERE line < c.id);

-- Three-valued ANY and ALL.
SELECT id FROM customers WHERE id NOT IN (SELECT customer_id FROM orders);
SELECT id FROM orders WHERE customer_id NOT IN (SELECT id FROM customers WHERE score > 0.5);
SELECT id FROM orders WHERE customer_id <> ALL (SELECT id FROM customers WHERE score < 0);
SELECT id FROM orders o WHERE customer_id NOT IN (SELECT quantity FROM sales.lines WHERE order_id = o.id);
SELECT id, customer_id IN (SELECT quantity FROM sales.lines) AS a, customer_id IN (SELECT id FROM customers) AS b, total > ALL (SELECT tax FROM regions) AS c, total <= ANY (SELECT tax FROM regions) FROM orders;
SELECT id, customer_id % 4 IN (SELECT quantity FROM sales.lines WHERE order_id = o.id) FROM orders o;
SELECT id FROM orders WHERE total >= ALL (SELECT price FROM sales.lines WHERE price < 10);
SELECT id FROM orders WHERE (id, customer_id % 4) NOT IN (SELECT order_id, quantity FROM sales.lines);
SELECT id, (customer_id, id % 4) IN (SELECT order_id, quantity FROM sales.lines) FROM orders;

-- What is not asked for raises nothing.
SELECT id, CASE WHEN id < -1 THEN 0 WHEN id > 99 THEN (SELECT id FROM orders) END FROM customers;
SELECT id, CASE WHEN id % 3 <> 0 THEN (SELECT sum(length(region) / (c.id % 3)) FROM regions) END FROM customers c;
SELECT id, CASE WHEN id > 99 THEN (SELECT sum(1 / (line - 1)) FROM sales.lines) END, coalesce(id, (SELECT 1 / (line - 1) FROM sales.lines)) FROM customers;
SELECT id FROM customers c WHERE id % 3 = 0 OR 6 / (id % 3) IN (SELECT quantity FROM sales.lines);
SELECT id FROM customers c WHERE id < 99 OR id IN (SELECT 1 / (line - 1) FROM sales.lines);
SELECT n, (SELECT sum(6 / quantity) FROM sales.lines WHERE quantity = n) FROM (VALUES (1), (2)) t(n);
SELECT n, (SELECT line FROM sales.lines WHERE order_id = n) FROM (VALUES (6), (12), (99)) t(n);

-- Subqueries in the conditions of outer joins.
SELECT c.id AS customer, o.id FROM customers c LEFT JOIN orders o ON o.id = (SELECT max(id) FROM orders WHERE customer_id = c.id);
SELECT c.id AS customer, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.id IN (SELECT order_id FROM sales.lines);
SELECT c.id AS customer, o.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND EXISTS (SELECT FROM sales.lines WHERE order_id = o.id AND quantity < c.id);
SELECT c.id AS customer, o.id FROM customers c FULL JOIN orders o ON o.customer_id = c.id AND EXISTS (SELECT FROM sales.lines WHERE order_id = o.id AND quantity < c.id);
SELECT region, (SELECT count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND c.region = r.region AND EXISTS (SELECT FROM sales.lines WHERE order_id = o.id AND quantity < c.id)) FROM regions r;

-- parameters: 4 | 2
-- parameters: 99 | null
SELECT id, (SELECT sum(id) FROM (SELECT id FROM orders WHERE customer_id = c.id ORDER BY id LIMIT $2) t) FROM customers c WHERE id = $1;
