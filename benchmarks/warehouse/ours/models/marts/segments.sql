/* bollhav */
SELECT segment, count(DISTINCT id) AS ever, count(*) FILTER (WHERE valid_to IS NULL) AS now
FROM {{ ref('raw.customers') }}
GROUP BY 1
