SELECT status, customer_id % 2 AS odd, count(*), sum(total), grouping(status, customer_id % 2) FROM orders GROUP BY ROLLUP (status, customer_id % 2);
SELECT region, mood, max(id), count(*) FILTER (WHERE id > 4) FROM customers GROUP BY CUBE (region, mood) HAVING grouping(mood) = 1 OR mood = 'ok';
SELECT region, mood, code, count(*) FROM customers GROUP BY code, GROUPING SETS ((region, mood), ROLLUP (mood), ());
SELECT status, count(*), array_agg(id ORDER BY id) FROM orders WHERE false GROUP BY GROUPING SETS ((), status, ());
SELECT status, count(DISTINCT total) FROM orders GROUP BY DISTINCT ROLLUP (status), ROLLUP (1);
SELECT status, grouping(status) FROM orders GROUP BY (status, id);
SELECT count(DISTINCT status), sum(100 / (id - 3)) FILTER (WHERE id <> 3), string_agg(DISTINCT status, ',' ORDER BY status DESC) FROM orders;
SELECT status, string_agg(id::text, ',') FROM (SELECT * FROM orders ORDER BY total DESC, id) s GROUP BY status;
SELECT status, percentile_disc(0.5) WITHIN GROUP (ORDER BY total), percentile_cont(0.25) WITHIN GROUP (ORDER BY id DESC), mode() WITHIN GROUP (ORDER BY customer_id) FROM orders GROUP BY 1;
