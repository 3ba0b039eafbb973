-- seeks: orders(id)
SELECT * FROM orders WHERE id = 8;

-- seeks: orders(id)
-- parameters: 8
-- parameters: 999
-- parameters: null
SELECT * FROM orders WHERE $1 = id AND status = 'paid';

-- seeks: orders(id)
SELECT id FROM orders WHERE id > 4 AND id <= 20 AND id < 12;

-- seeks: orders(id)
SELECT id FROM orders WHERE id BETWEEN 20 AND 4;

-- seeks: orders(id)
SELECT id FROM orders WHERE 6 > id;

-- seeks: customers(id)
SELECT id FROM customers WHERE id < 4294967297;

-- seeks: regions(region)
-- parameters: north
SELECT tax FROM regions WHERE region = $1;

-- seeks: lines(order_id)
SELECT * FROM sales.lines WHERE order_id = 4;

-- seeks: lines(order_id, line)
SELECT * FROM sales.lines WHERE line >= 2 AND order_id = 2 + 2;

-- seeks: customers(region)
SELECT id FROM customers WHERE region = 'north';

-- seeks: customers(region)
SELECT id FROM customers WHERE region > 'north';

-- seeks: customers(score)
-- parameters: 0.5
-- parameters: NaN
SELECT id FROM customers WHERE score >= $1;

-- seeks: orders(customer_id, placed)
-- parameters: 4 | 2024-02-01
SELECT id FROM orders WHERE customer_id = $1 AND placed >= $2;

-- seeks: orders(placed)
-- ordered
-- read only
SELECT placed FROM orders WHERE placed > '2024-02-10' ORDER BY placed DESC LIMIT 3;

-- seeks: customers(id)
-- seeks: orders(customer_id)
-- parameters: 4
SELECT c.name, o.total FROM customers c JOIN orders o ON o.customer_id = c.id WHERE c.id = $1;

-- seeks: orders(customer_id)
SELECT * FROM (SELECT customer_id, count(*) FROM orders GROUP BY 1) s WHERE customer_id = 4;

-- These values are not of their column's type, and must not be rounded to it.
SELECT id FROM orders WHERE id > 3.5 AND id < 6.5;

SELECT id FROM customers WHERE score < 0.25000000001;

SELECT id FROM orders WHERE placed >= date '2024-02-01' AND placed < timestamptz '2024-02-10 00:00+05';
