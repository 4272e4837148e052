/* bollhav
description = "All-time revenue by category, as a view."
view = true
inputs = { "marts.daily_sales" = "exists" }
*/
SELECT category, sum(orders) AS orders, sum(revenue) AS revenue
FROM {{ ref('marts.daily_sales') }}
GROUP BY category
