-- Floats are multiples of a quarter, so that PostgreSQL's sums do not depend on the order of its rows.
DO $$ BEGIN
  INSERT INTO regions VALUES ('north', 0.25), ('south', 0.5), ('east', NULL), ('Nörth', 0); INSERT INTO customers
  SELECT n, (ARRAY['Ada', 'bob', 'Émile', '', NULL, 'Ada ', 'a_b'])[n % 7 + 1],
    (ARRAY['north', 'south', 'west', NULL, 'east'])[n % 5 + 1], nullif(n % 6, 0) * 0.25,
    (ARRAY['sad', 'ok', 'glad', NULL])[n % 4 + 1]::mood, (ARRAY['a', 'ab', 'abc'])[n % 3 + 1],
    json_build_object('n', n % 3, 'tags', ARRAY['x', n::text])
  FROM generate_series(1, 16) n; INSERT INTO orders
  SELECT n, nullif(n * 7 % 19, 0), (ARRAY['new', 'paid', 'sent', NULL])[n % 4 + 1], nullif(n * 37 % 23, 3) * 4.35 - 10,
    timestamp '2024-01-25' + nullif(n % 29, 5) * interval '31 hours'
  FROM generate_series(1, 40) n; INSERT INTO sales.lines
  SELECT n, line, nullif((n + line) % 5, 4), (n * line % 11) * 1.5
  FROM generate_series(2, 44, 2) n, generate_series(1, n % 3 + 1) line; END $$;

UPDATE orders SET total = total + 500, status = 'paid' WHERE id = 8;

-- Both sides of every join change at once, in their join keys too.
WITH moved AS (UPDATE customers SET region = 'north', mood = 'glad' WHERE id % 4 = 0),
  taxed AS (UPDATE regions SET region = 'west', tax = 0.75 WHERE region = 'south'),
  renumbered AS (UPDATE sales.lines SET order_id = order_id + 1 WHERE order_id % 6 = 2)
UPDATE orders SET customer_id = customer_id % 5 + 1 WHERE id % 3 = 0;

-- Groups lose their extremes, and some vanish.
WITH gone AS (DELETE FROM customers WHERE id IN (2, 7))
DELETE FROM orders WHERE status = 'sent' OR total IN (SELECT max(total) FROM orders GROUP BY status);

-- Values at the edges of their types.
WITH a AS (INSERT INTO customers VALUES (-2147483648, '😀', '', 'NaN', 'sad', '', 'null'), (7, 'back', 'west', 2, 'ok', 'x', '[]')),
  b AS (INSERT INTO sales.lines VALUES (1, 32767, 1000000, 123456789012345678901234567890.123), (3, -1, 0, 'NaN'))
INSERT INTO orders VALUES (4294967297, 4294967297, 'PAID', 9999999999.99, '1999-12-31 23:59:59.999999'),
  (-1, -2147483648, '', 0, NULL);

TRUNCATE orders, regions;

WITH a AS (INSERT INTO regions VALUES ('north', 1))
INSERT INTO orders VALUES (2, 4, 'paid', NULL, NULL), (4, 4, 'paid', 12.5, '2024-02-01');
