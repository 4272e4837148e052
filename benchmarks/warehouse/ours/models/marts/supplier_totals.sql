/* bollhav */
SELECT s.name AS supplier, count(*) AS lines, sum(f.euros) AS euros
FROM {{ ref('core.sales') }} AS f
JOIN {{ ref('raw.products') }} AS p ON p.id = f.product_id
JOIN {{ ref('raw.suppliers') }} AS s ON s.id = p.supplier_id
GROUP BY 1
