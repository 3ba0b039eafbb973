CREATE TABLE customers (id integer PRIMARY KEY, name text NOT NULL, country text NOT NULL);
CREATE TABLE products (id integer PRIMARY KEY, name text NOT NULL, category text NOT NULL, price numeric(8,2) NOT NULL);
CREATE TABLE orders (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    customer_id integer NOT NULL REFERENCES customers,
    product_id integer NOT NULL REFERENCES products,
    quantity integer NOT NULL,
    status text NOT NULL DEFAULT 'paid',
    placed_at timestamptz NOT NULL DEFAULT now()
);

INSERT INTO customers
SELECT id,
       (ARRAY['Ada', 'Bruno', 'Chiara', 'Dev', 'Emi', 'Farid', 'Greta'])[1 + id % 7] || ' '
           || (ARRAY['Alves', 'Berg', 'Costa', 'Dubois', 'Endo', 'Fischer', 'Gupta', 'Haddad'])[1 + id % 8],
       (ARRAY['Brazil', 'Canada', 'Germany', 'India', 'Japan'])[1 + id % 5]
FROM generate_series(1, 56) AS id;

INSERT INTO products VALUES
    (1, 'Espresso beans', 'Coffee', 14.50), (2, 'Filter blend', 'Coffee', 11.00), (3, 'Decaf', 'Coffee', 12.25),
    (4, 'Sencha', 'Tea', 9.80), (5, 'Assam', 'Tea', 7.40), (6, 'Oolong', 'Tea', 16.90),
    (7, 'Hand grinder', 'Equipment', 39.00), (8, 'Kettle', 'Equipment', 32.50),
    (9, 'Mug', 'Tableware', 8.00), (10, 'Teapot', 'Tableware', 24.00),
    (11, 'Shortbread', 'Sweets', 4.20), (12, 'Dark chocolate', 'Sweets', 5.60);

INSERT INTO orders (customer_id, product_id, quantity, placed_at)
SELECT random(1, 56), random(1, 12), random(1, 4), now() - age * interval '1 minute'
FROM generate_series(1000, 1, -1) AS age;

-- A moment of trade: a new order, and now and then the refund of a recent one.
CREATE PROCEDURE trade() LANGUAGE sql AS $$
    INSERT INTO orders (customer_id, product_id, quantity) VALUES (random(1, 56), random(1, 12), random(1, 4));
    UPDATE orders SET status = 'refunded' WHERE id = (SELECT max(id) - 20 FROM orders) AND random() < 0.1;
$$;
