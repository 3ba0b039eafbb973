CREATE MATERIALIZED VIEW revenue AS
  SELECT p.category, count(*) AS orders, sum(o.quantity * p.price) AS revenue
  FROM orders o JOIN products p ON p.id = o.product_id
  WHERE o.status = 'paid' GROUP BY p.category;
CREATE MATERIALIZED VIEW spending AS
  SELECT c.id, c.name, c.country, sum(o.quantity * p.price) AS spent
  FROM orders o JOIN customers c ON c.id = o.customer_id
                JOIN products p ON p.id = o.product_id
  WHERE o.status = 'paid' GROUP BY c.id, c.name, c.country;
