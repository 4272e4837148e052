/* bollhav */
SELECT v.day, s.name AS store, v.n AS visitors, coalesce(sum(f.euros), 0) AS euros
FROM {{ ref('raw.visits') }} AS v
JOIN {{ ref('raw.stores') }} AS s ON s.id = v.store
LEFT JOIN {{ ref('core.sales') }} AS f ON f.day = v.day AND f.store_id = v.store
GROUP BY 1, 2, 3
