/* bollhav
description = "One row for each customer, updated on the days when they order."
chunk = "@daily"
key = "email"
columns.email.sensitive = true
# The totals reach back to the first sale, so a day needs every hour before it too. The days run in order.
inputs = { "clean.sales" = "through", "clean.customers" = "through" }
*/
SELECT email, count(*) AS orders, max(placed_at) AS last_order_at
FROM {{ ref('clean.sales') }}
WHERE placed_at < {{ until }}
GROUP BY email
HAVING max(placed_at) >= {{ since }}
