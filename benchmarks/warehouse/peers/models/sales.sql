MODEL (name core.sales, kind FULL);
SELECT o.day, o.store_id, o.customer_id, l.product_id, round(l.quantity * l.price * r.rate::numeric, 2) AS euros
FROM raw.orders AS o
JOIN raw.order_lines AS l ON l.order_id = o.id
JOIN raw.rates AS r ON r.day::date = o.day AND r.currency = o.currency
WHERE o.status = 'paid'
