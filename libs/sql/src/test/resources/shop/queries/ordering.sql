-- ordered
SELECT id, total FROM orders ORDER BY total, id;

-- ordered
SELECT id, total FROM orders ORDER BY 2 DESC, 1 DESC;

-- ordered
SELECT id FROM orders ORDER BY status NULLS FIRST, placed DESC NULLS LAST, -id;

-- ordered
SELECT -id AS id FROM orders ORDER BY id;

-- ordered
SELECT name FROM customers ORDER BY name;

-- ordered
SELECT id FROM customers ORDER BY mood DESC, score, code, id;

-- ordered
SELECT DISTINCT status FROM orders ORDER BY status DESC;

-- ordered
-- read only
SELECT * FROM orders ORDER BY id LIMIT 5;

-- ordered
-- read only
SELECT * FROM sales.lines ORDER BY order_id DESC, line DESC LIMIT 4 OFFSET 2;

-- ordered
-- read only
SELECT placed FROM orders ORDER BY placed DESC LIMIT 6;

-- ordered
-- read only
SELECT placed FROM orders ORDER BY placed NULLS FIRST LIMIT 6;

-- ordered
-- read only
SELECT status FROM orders ORDER BY status OFFSET 7 ROWS FETCH FIRST 9 ROWS ONLY;

-- ordered
-- read only
SELECT id FROM orders ORDER BY id LIMIT ALL OFFSET 30;

-- read only
SELECT id FROM orders LIMIT 0;

-- read only
SELECT count(*) FROM (SELECT 1 FROM orders LIMIT 7) s;

-- read only
SELECT id FROM (SELECT id, total FROM orders ORDER BY id LIMIT 10) s WHERE total > 20;

-- read only
SELECT c.name FROM (SELECT * FROM orders ORDER BY total, id LIMIT 5) o JOIN customers c ON c.id = o.customer_id;

-- ordered
-- read only
SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1 ORDER BY sum(total) DESC, 1 LIMIT 3;
