SELECT id, rank() OVER w, sum(total) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER () FROM orders WINDOW p AS (PARTITION BY status), w AS (p ORDER BY total, id);
SELECT id, lag(total, 2, 0) OVER w, lead(id, -1) OVER w, ntile(3) OVER w, nth_value(status, 2) OVER w, lag(id, NULL) OVER w AS none FROM orders WINDOW w AS (ORDER BY id);
SELECT status, sum(sum(total)) OVER (ORDER BY status), dense_rank() OVER (ORDER BY count(*) DESC) FROM orders GROUP BY status;
SELECT id, count(*) OVER (ORDER BY placed RANGE BETWEEN '3 days' PRECEDING AND CURRENT ROW EXCLUDE CURRENT ROW), max(id) FILTER (WHERE total > 0) OVER (ORDER BY customer_id RANGE 2 PRECEDING), min(id) OVER (ORDER BY status GROUPS 1 PRECEDING) FROM orders;
SELECT id, row_number() OVER () FROM (SELECT id FROM orders ORDER BY total DESC, id) s;
SELECT DISTINCT status, first_value(id) OVER (PARTITION BY status ORDER BY id DESC) FROM orders;
-- ordered
SELECT id FROM orders ORDER BY row_number() OVER (PARTITION BY status ORDER BY id), id LIMIT 6;
