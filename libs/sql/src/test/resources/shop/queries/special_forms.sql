SELECT id, (status, total) < ('paid', 30) AS a, (status, id) >= ('paid', 9) AS b, (status, customer_id) = ('new', 9) AS c, ROW(status, total) <> ROW('new', NULL) AS d FROM orders;
SELECT id, (status, total) IS NULL AS a, (status, total) IS NOT NULL AS b, (status, id) IS DISTINCT FROM (NULL, 3) AS c, (status, id) IN (('new', 4), ('paid', 5)) AS d FROM orders;
SELECT id, (status, total) IN (SELECT status, max(total) FROM orders GROUP BY 1) AS a, (id, total) > (SELECT 5, 1) AS b FROM orders;
SELECT count(DISTINCT (status, customer_id)) FROM orders;
SELECT to_jsonb(o), row_to_json(o)::text, to_json(ROW(id, status))::text FROM orders o;
SELECT c.id, count(o), jsonb_agg(o ORDER BY o.id), count(o.*) AS n FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id;
SELECT (ARRAY[id, 2, 3])[id % 4], (ARRAY[id, 2, 3])[2:] AS rest, (ARRAY[id, 2])[:1] AS head, (notes::jsonb)['tags'][1], ('{{1,2},{3,4}}'::int[])[2][1] FROM customers;
SELECT placed AT TIME ZONE 'Asia/Tokyo', (placed, interval '2 days') OVERLAPS ('2024-02-01'::timestamp, '2024-02-09'::timestamp), make_interval(1, days => (id % 50)::int) FROM orders;
SELECT name COLLATE "C", name SIMILAR TO '(A|b)%' AS a, name NOT SIMILAR TO 'a#_b' ESCAPE '#' AS b, overlay(name PLACING 'x' FROM 2), substring(name SIMILAR '_#"%#"' ESCAPE '#') FROM customers;
