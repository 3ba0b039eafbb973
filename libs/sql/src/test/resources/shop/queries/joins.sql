SELECT o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer_id;
SELECT c.name, r.tax FROM customers c, regions r WHERE c.region = r.region;
SELECT * FROM customers JOIN regions USING (region);
SELECT * FROM regions NATURAL JOIN customers;
SELECT * FROM customers JOIN orders USING (id);
SELECT r.region, c.id FROM regions r CROSS JOIN customers c;
SELECT 1 AS one FROM regions, regions other;
SELECT a.id, b.id AS other FROM orders a JOIN orders b ON a.customer_id = b.customer_id AND a.id < b.id;
SELECT a.id, b.id AS other FROM orders a JOIN orders b ON a.customer_id = b.customer_id AND a.placed = b.placed;
SELECT c.id, r.region FROM customers c JOIN regions r ON c.score > r.tax;
SELECT c.id, r.region FROM customers c JOIN regions r ON c.score = r.tax;
SELECT c.id, r.region FROM customers c JOIN regions r ON c.region IS NOT DISTINCT FROM nullif(r.region, 'east');
SELECT c.id, l.order_id FROM customers c JOIN sales.lines l ON l.price = c.id;
SELECT o.id, l.line FROM orders o JOIN sales.lines l ON l.order_id + 1 = o.id * 2;
SELECT a.id, b.id AS other FROM customers a JOIN customers b ON a.code = lower(b.name) OR a.id = b.id + 1;
SELECT a.id, b.id AS other FROM customers a JOIN customers b ON a.code = b.code::varchar AND a.mood = b.mood;
SELECT r.region, c.name, o.total, l.quantity FROM sales.lines l, regions r, orders o, customers c
WHERE l.order_id = o.id AND o.customer_id = c.id AND c.region = r.region AND l.quantity > 0;
SELECT c.id, l.line FROM customers c JOIN (orders o JOIN sales.lines l ON l.order_id = o.id) ON c.id = o.customer_id;
SELECT o.id FROM orders o, customers c, sales.lines l WHERE o.customer_id = c.id AND l.order_id = o.id AND l.line = c.id;
SELECT o.id FROM orders o, customers c
WHERE (o.customer_id = c.id AND c.mood = 'ok' AND o.total > 5) OR (o.customer_id = c.id AND o.status = 'new');
SELECT o.id FROM orders o JOIN customers c ON o.customer_id = c.id WHERE o.customer_id = 4294967297;
SELECT o.id FROM orders o JOIN customers c ON false;
SELECT o.id, k FROM orders o JOIN (SELECT 4 AS k) s ON o.customer_id = k;
SELECT c.name, s.spent FROM customers c
JOIN (SELECT customer_id, sum(total) AS spent FROM orders GROUP BY 1) s ON s.customer_id = c.id WHERE s.spent > 30;
SELECT o.id FROM orders o, (SELECT max(total) AS top FROM orders) m WHERE o.total = m.top;
