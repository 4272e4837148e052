MODEL (name marts.store_days, kind FULL);
SELECT v.day::date, s.name AS store, v.n AS visitors, coalesce(sum(f.euros), 0) AS euros
FROM raw.visits AS v
JOIN raw.stores AS s ON s.id = v.store
LEFT JOIN core.sales AS f ON f.day = v.day::date AND f.store_id = v.store
GROUP BY 1, 2, 3
