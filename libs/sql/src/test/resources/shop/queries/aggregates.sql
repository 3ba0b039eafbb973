SELECT status, count(DISTINCT customer_id), sum(DISTINCT total), avg(DISTINCT customer_id), count(*) AS n, max(DISTINCT id) FROM orders GROUP BY status;
SELECT count(DISTINCT status) AS a, count(DISTINCT code) AS b, count(DISTINCT score) AS c FROM orders, customers WHERE orders.id = customers.id;
SELECT status, count(*) FILTER (WHERE total > 30), sum(total) FILTER (WHERE id % 2 = 0), min(placed) FILTER (WHERE total < 0),
  count(DISTINCT customer_id) FILTER (WHERE id > 10) AS late, avg(100 / (id - 2)) FILTER (WHERE id <> 2) FROM orders GROUP BY status;
SELECT status, bool_and(total > 0), bool_or(total > 80), every(placed IS NOT NULL), any_value(status) FROM orders GROUP BY status;
SELECT order_id % 3 AS k, bit_and(line), bit_or(line), bit_xor(line), bit_or(-quantity) AS a, bit_and(order_id - 100::bigint) AS b,
  bit_xor(DISTINCT quantity) AS c FROM sales.lines GROUP BY 1;
SELECT line, stddev(quantity), variance(quantity), stddev_pop(price), var_pop(price), stddev_samp(line), var_samp(DISTINCT price) FROM sales.lines GROUP BY line;
SELECT status, stddev(total), var_pop(total), variance(id), stddev_pop(customer_id) FROM orders GROUP BY status;
SELECT variance(price), stddev(price * 1e-9) FROM sales.lines WHERE price <> 'NaN';
-- PostgreSQL rounds floats at every row, so its last digits depend on their order.
SELECT region, round(stddev(score)::numeric, 9) AS a, round(var_pop(score::float8)::numeric, 9) AS b FROM customers GROUP BY region;
SELECT mood, regr_count(score, id), round(corr(score, id)::numeric, 8) AS a, round(covar_pop(score, id)::numeric, 8) AS b,
  round(covar_samp(score, id)::numeric, 8) AS c, regr_avgx(score, id), regr_avgy(score, id), round(regr_sxx(score, id)::numeric, 8) AS d,
  round(regr_syy(score, id)::numeric, 8) AS e, round(regr_sxy(score, id)::numeric, 8) AS f, round(regr_slope(score, id)::numeric, 8) AS g,
  round(regr_intercept(score, id)::numeric, 8) AS h, round(regr_r2(score, id)::numeric, 8) AS i FROM customers WHERE id > 0 GROUP BY mood;
SELECT region, string_agg(name, ', ' ORDER BY id DESC), string_agg(DISTINCT name, '') AS a, string_agg(code, nullif(region, 'north') ORDER BY score NULLS FIRST, id) AS b,
  string_agg(name::bytea, '\x00' ORDER BY id) FILTER (WHERE id > 4) AS c FROM customers GROUP BY region;
SELECT region, array_agg(name ORDER BY id), array_agg(DISTINCT mood) AS a, array_agg(DISTINCT score ORDER BY score DESC) AS b,
  array_agg(ARRAY[id, NULL] ORDER BY id) AS c, array_agg(code ORDER BY id) FILTER (WHERE false) AS d, array_agg(notes ORDER BY id) AS e FROM customers GROUP BY region;
SELECT status, json_agg(total ORDER BY id), jsonb_agg(placed ORDER BY id DESC), jsonb_agg(DISTINCT customer_id) AS a,
  json_agg(CASE WHEN id % 3 > 0 THEN ARRAY[id] END ORDER BY id) AS b FROM orders GROUP BY status;
SELECT mood, json_object_agg(code, notes ORDER BY id), jsonb_object_agg(code, notes ORDER BY id), jsonb_object_agg(id > 5, name ORDER BY id DESC) AS a,
  json_object_agg(id, score ORDER BY id) AS b, jsonb_object_agg(DISTINCT id % 2, id) AS c FROM customers GROUP BY mood;
SELECT jsonb_object_agg(placed, id ORDER BY id) FILTER (WHERE placed IS NOT NULL) FROM orders;
SELECT status, percentile_cont(0.5) WITHIN GROUP (ORDER BY total), percentile_disc(0.3) WITHIN GROUP (ORDER BY placed DESC),
  mode() WITHIN GROUP (ORDER BY customer_id), percentile_cont(ARRAY[0, 0.25, NULL, 1]) WITHIN GROUP (ORDER BY id DESC) AS a,
  percentile_cont(0.4) WITHIN GROUP (ORDER BY placed - '2024-01-01') AS b, percentile_disc(ARRAY[0, 0.9]) WITHIN GROUP (ORDER BY status) AS c,
  percentile_disc(NULL::float8) WITHIN GROUP (ORDER BY id) AS d FROM orders GROUP BY status;
SELECT sum(placed::time), bool_or(NULL), array_agg(id ORDER BY id), stddev(id), regr_count(id, id), mode() WITHIN GROUP (ORDER BY id) FROM orders WHERE id = 2;
