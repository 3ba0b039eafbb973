SELECT * FROM generate_series(1, 10, 3) WITH ORDINALITY;
SELECT day FROM generate_series(timestamp '2024-01-31', '2024-05-01', '1 month') AS day;
SELECT * FROM unnest(ARRAY[1, 2, 3], ARRAY['a']) AS pair (number, letter);
SELECT id, unnest(ARRAY[id, NULL]) AS element, generate_series(1, id % 4) AS n FROM customers;
SELECT id, key, value FROM customers, jsonb_each_text(jsonb_build_object('name', name, 'score', score));
SELECT id, tag FROM customers, jsonb_array_elements_text(notes::jsonb -> 'tags') AS tag;
SELECT id, regexp_matches(name, '[aeiou]', 'g') AS vowel FROM customers;
SELECT piece, count(*) FROM customers, string_to_table(name, 'a') AS piece GROUP BY piece;
