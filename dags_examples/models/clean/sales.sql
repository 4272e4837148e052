/* bollhav
description = "Paid orders with their prices. The query runs inside the database."
chunk = "@hourly"
partition_on = "placed_at"
columns.email.sensitive = true
inputs = { "raw.orders" = "exact", "raw.products" = "whole" }
*/
SELECT order_id, placed_at, lower(trim(email)) AS email, category, quantity * price AS amount
FROM {{ ref('raw.orders') }} JOIN {{ ref('raw.products') }} USING (sku)
WHERE status = 'paid' AND placed_at >= {{ since }} AND placed_at < {{ until }}
