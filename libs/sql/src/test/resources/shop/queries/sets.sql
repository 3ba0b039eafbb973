SELECT region FROM regions UNION SELECT region FROM customers UNION SELECT NULL;
SELECT id, NULL AS x FROM customers UNION ALL SELECT id, total FROM orders UNION ALL SELECT '7', 1;
SELECT customer_id FROM orders INTERSECT SELECT id FROM customers;
SELECT customer_id FROM orders INTERSECT ALL SELECT quantity FROM sales.lines;
SELECT region FROM customers EXCEPT SELECT region FROM regions;
SELECT quantity FROM sales.lines EXCEPT ALL SELECT customer_id FROM orders;
SELECT 1 AS n UNION ALL SELECT 1 UNION SELECT id FROM customers INTERSECT SELECT 3;
-- ordered
(SELECT id FROM orders ORDER BY id DESC LIMIT 2) UNION ALL SELECT id FROM customers ORDER BY id DESC LIMIT 5;
-- ordered
VALUES (3, 'c'), (1, NULL), (2, 'b');
-- ordered
VALUES (3, 'c'), (1, NULL), (2, 'b') ORDER BY -column1 LIMIT 2;
