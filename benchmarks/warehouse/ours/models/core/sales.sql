/* bollhav
chunk = "@daily"
partition_on = "day"
*/
SELECT o.day, o.store_id, o.customer_id, l.product_id, round(l.quantity * l.price * r.rate, 2) AS euros
FROM {{ ref('raw.orders') }} AS o
JOIN {{ ref('raw.order_lines') }} AS l ON l.order_id = o.id
JOIN {{ ref('raw.rates') }} AS r ON r.day = o.day AND r.currency = o.currency
WHERE o.status = 'paid' AND o.day >= {{ since }} AND o.day < {{ until }}
