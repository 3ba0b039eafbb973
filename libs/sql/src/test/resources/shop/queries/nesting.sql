SELECT id, (SELECT max(total) FROM orders WHERE customer_id = c.id), EXISTS (SELECT FROM regions WHERE region = c.region) FROM customers c;
SELECT (SELECT * FROM (SELECT count(*) AS n FROM orders) s), (SELECT 1) + 1 AS two;
SELECT id, id IN (SELECT customer_id FROM orders) AS a, id NOT IN (SELECT customer_id FROM orders WHERE id < 9) AS b, score > ALL (SELECT tax FROM regions) AS c, 'north' = ANY (SELECT region FROM regions) AS d FROM customers;
SELECT region FROM regions r WHERE EXISTS (SELECT FROM customers c WHERE EXISTS (SELECT FROM orders o WHERE o.customer_id = c.id AND c.region = r.region AND o.total > r.tax * 100));
SELECT status, (SELECT count(*) FROM orders i WHERE i.status = o.status) FROM orders o GROUP BY status HAVING sum(total) > (SELECT avg(total) FROM orders);
SELECT status, (SELECT count(*) FROM customers WHERE id < count(o.id)) AS few FROM orders o GROUP BY status;
SELECT (SELECT max(o.total)) FROM orders o;
SELECT sum((SELECT count(*) FROM orders WHERE customer_id = c.id)) FROM customers c;
SELECT id, ARRAY(SELECT id FROM orders WHERE customer_id = c.id ORDER BY total DESC, id) FROM customers c;
SELECT id, (SELECT count(*) FROM (SELECT FROM orders WHERE customer_id = c.id) s) FROM customers c;
SELECT c.id, o.id AS o FROM customers c, LATERAL (SELECT id FROM orders ORDER BY id LIMIT abs(c.id % 3) OFFSET abs(c.id % 50)) o;
SELECT id FROM orders ORDER BY id LIMIT (SELECT count(*) FROM regions);
SELECT status FROM orders ORDER BY status OFFSET 1 FETCH FIRST 2 ROWS WITH TIES;
SELECT DISTINCT ON (status) status, id FROM orders ORDER BY status, total DESC NULLS LAST, id;
VALUES (1, (SELECT count(*) FROM orders)), (2.5, NULL);
-- ordered
SELECT id FROM customers c ORDER BY (SELECT sum(total) FROM orders WHERE customer_id = c.id), id;
-- ordered
SELECT id FROM (SELECT id FROM orders ORDER BY total DESC, id LIMIT 7) s;
-- parameters: 3
-- parameters: null
SELECT count(*) FROM (SELECT id FROM orders ORDER BY id LIMIT $1) s;
-- read only
SELECT now() = current_timestamp AS same, current_date = now()::date AS today, localtimestamp(0) > '1900-01-01' AS later;
SELECT id FROM orders WHERE placed < now() + interval '200 years';
