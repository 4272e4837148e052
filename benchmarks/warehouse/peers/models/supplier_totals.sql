MODEL (name marts.supplier_totals, kind FULL);
SELECT s.name AS supplier, count(*) AS lines, sum(f.euros) AS euros
FROM core.sales AS f
JOIN raw.products AS p ON p.id = f.product_id
JOIN raw.suppliers AS s ON s.id = p.supplier_id
GROUP BY 1
