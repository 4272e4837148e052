/* bollhav
description = "Revenue by day and category. A day waits for all 24 of its hours."
chunk = "@daily"
partition_on = "day"
inputs = { "clean.sales" = "encapsulate" }
*/
SELECT placed_at::date AS day, category, count(*) AS orders, sum(amount) AS revenue
FROM {{ ref('clean.sales') }}
WHERE placed_at >= {{ since }} AND placed_at < {{ until }}
GROUP BY 1, 2
