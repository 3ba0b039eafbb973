-- Ranks, with ties and NULLs in the partition and the order.
SELECT id, rank() OVER w AS r, dense_rank() OVER w AS d, percent_rank() OVER w AS p, cume_dist() OVER w AS c FROM orders WINDOW w AS (PARTITION BY status ORDER BY customer_id DESC);
SELECT id, row_number() OVER w AS n, ntile(3) OVER w AS third, ntile(100) OVER w AS alone FROM orders WINDOW w AS (ORDER BY total NULLS FIRST, id);
SELECT status, row_number() OVER (PARTITION BY status) AS n, rank() OVER () AS r, cume_dist() OVER () AS c FROM orders;
SELECT id, lag(total) OVER w AS a, lead(status, 2, 'none') OVER w AS b, lag(id, -3, customer_id) OVER w AS c, lead(id, 0) OVER w AS d FROM orders WINDOW w AS (ORDER BY placed, id);

-- Whole partitions.
SELECT id, count(*) OVER () AS n, sum(total) OVER (PARTITION BY status) AS s, max(placed) OVER (PARTITION BY status, customer_id) AS m FROM orders;
SELECT id, string_agg(name, ',') OVER w AS names, avg(id) OVER w AS mean, last_value(mood) OVER w AS mood FROM customers WINDOW w AS (PARTITION BY region ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);

-- Every kind of aggregate.
SELECT id, sum(total) OVER w AS s, avg(total) OVER w AS a, count(total) FILTER (WHERE id > 9) OVER w AS n, min(status) FILTER (WHERE id % 3 = 0) OVER w AS m, var_samp(total) OVER w AS v, stddev_pop(id) OVER w AS d FROM orders WINDOW w AS (ORDER BY customer_id);
SELECT id, bool_and(total > 0) OVER w AS a, bool_or(status = 'new') OVER w AS o, bit_or(id) OVER w AS b, bit_xor(id) OVER w AS x, sum(placed - '2024-01-01') OVER w AS i FROM orders WINDOW w AS (ORDER BY id ROWS 2 PRECEDING);
SELECT id, array_agg(status) OVER w AS a, jsonb_agg(total) OVER w AS j, jsonb_object_agg(id, status) OVER w AS o FROM orders WINDOW w AS (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW);

-- ROWS and GROUPS.
SELECT id, sum(id) OVER w AS s, max(total) OVER w AS m, first_value(id) OVER w AS f, last_value(id) OVER w AS l, nth_value(id, 2) OVER w AS n FROM orders WINDOW w AS (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING);
SELECT id, sum(id) OVER w AS s, max(total) OVER w AS m, first_value(id) OVER w AS f, last_value(id) OVER w AS l, nth_value(id, 3) OVER w AS n FROM orders WINDOW w AS (ORDER BY id DESC ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING);
SELECT id, count(*) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 3 PRECEDING) AS nothing, count(*) OVER (ORDER BY id ROWS BETWEEN 9223372036854775807 PRECEDING AND 4000000000 FOLLOWING) AS everything FROM orders;
SELECT id, sum(id) OVER w AS s, min(total) OVER w AS m, first_value(customer_id) OVER w AS f, nth_value(customer_id, 3) OVER w AS n FROM orders WINDOW w AS (ORDER BY customer_id GROUPS BETWEEN 1 PRECEDING AND 2 FOLLOWING EXCLUDE TIES);
SELECT id, sum(id) OVER w AS s, min(total) OVER w AS m, last_value(customer_id) OVER w AS l FROM orders WINDOW w AS (ORDER BY customer_id GROUPS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE GROUP);
SELECT id, sum(id) OVER w AS s, max(id) OVER w AS m FROM orders WINDOW w AS (PARTITION BY status RANGE BETWEEN CURRENT ROW AND CURRENT ROW EXCLUDE CURRENT ROW);

-- RANGE, on each type that takes an offset.
SELECT id, sum(id) OVER (ORDER BY customer_id RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS up, sum(id) OVER (ORDER BY customer_id DESC RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING) AS down FROM orders;
SELECT id, count(*) OVER (ORDER BY customer_id NULLS FIRST RANGE BETWEEN 9223372036854775807 PRECEDING AND 9223372036854775807 FOLLOWING) FROM orders;
SELECT order_id, line, count(*) OVER (ORDER BY line RANGE BETWEEN CURRENT ROW AND 40000 FOLLOWING) AS n, sum(quantity) OVER (ORDER BY price RANGE BETWEEN 1.5 PRECEDING AND 3 FOLLOWING EXCLUDE GROUP) AS s FROM sales.lines;
SELECT id, count(*) OVER (ORDER BY score RANGE BETWEEN 0.25 PRECEDING AND 0 FOLLOWING) AS up, count(*) OVER (ORDER BY score DESC NULLS LAST RANGE 0.5 PRECEDING) AS down FROM customers;
SELECT id, count(*) OVER (ORDER BY x RANGE BETWEEN 'Infinity' PRECEDING AND 'Infinity' PRECEDING) AS a, count(*) OVER (ORDER BY x::numeric DESC RANGE BETWEEN 'Infinity' FOLLOWING AND 'Infinity' FOLLOWING) AS b FROM (SELECT id, CASE id % 5 WHEN 0 THEN 'Infinity' WHEN 1 THEN '-Infinity' ELSE score::float8 END AS x FROM customers) c;
SELECT id, sum(total) OVER (ORDER BY placed RANGE interval '3 days' PRECEDING) AS s, count(*) OVER (ORDER BY placed DESC RANGE BETWEEN '1 month' PRECEDING AND '31 hours' FOLLOWING) AS n FROM orders;
SELECT id, count(*) OVER (ORDER BY placed::date RANGE '36 hours' PRECEDING) AS d, count(*) OVER (ORDER BY placed::time RANGE BETWEEN '5 hours' PRECEDING AND '1 day 7 hours' FOLLOWING) AS t, count(*) OVER (ORDER BY placed - '2024-02-01' RANGE '2 days' PRECEDING) AS i FROM orders;
SELECT id, count(*) OVER (ORDER BY timestamp '2024-03-27' + id % 50 * interval '5 hours' RANGE BETWEEN '1 month' PRECEDING AND CURRENT ROW) AS a, count(*) OVER (ORDER BY timestamp '2024-01-28' + id % 10 * interval '11 hours' + id % 2 * interval '28 days' RANGE BETWEEN CURRENT ROW AND '1 month' FOLLOWING) AS b FROM orders;

-- The first rows of each group.
SELECT * FROM (SELECT id, status, row_number() OVER (PARTITION BY status ORDER BY total DESC, id) AS n FROM orders) o WHERE n <= 2;
SELECT id FROM (SELECT id, rank() OVER (PARTITION BY status ORDER BY customer_id % 3) AS r FROM orders) o WHERE r <= 3;
SELECT * FROM (SELECT status FROM orders ORDER BY status NULLS FIRST LIMIT 9 OFFSET 7) o;
SELECT * FROM (SELECT id FROM orders ORDER BY customer_id DESC FETCH FIRST 4 ROWS WITH TIES) o;
