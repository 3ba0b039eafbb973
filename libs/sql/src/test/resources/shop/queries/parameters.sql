-- parameters: a | 2
SELECT $1 AS text, $2 + 1 AS next;

-- parameters: paid | 20
-- parameters: null | 0
SELECT id FROM orders WHERE status = $1 AND total > $2;

-- parameters: null
-- parameters: new
SELECT id FROM orders WHERE $1::text IS NULL OR status = $1;

-- parameters: A% | ok | ab
SELECT id FROM customers WHERE name LIKE $1 OR mood = $2 AND code = $3;

-- parameters: Ada
SELECT id FROM customers WHERE name = $1;

-- parameters: {1,2,NULL}
-- parameters: {}
SELECT id FROM orders WHERE id = ANY ($1);

-- parameters: 1 | 4
SELECT id FROM orders WHERE id IN ($1, $2, 9);

-- parameters: 1.5 | 8
SELECT status, sum(total * $1) FROM orders GROUP BY 1 HAVING count(*) > $2;

-- ordered
-- parameters: 3 | 2
-- parameters: null | null
SELECT id FROM orders ORDER BY id DESC LIMIT $1 OFFSET $2;
