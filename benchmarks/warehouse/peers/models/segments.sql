MODEL (name marts.segments, kind FULL);
SELECT segment, count(DISTINCT id) AS ever, count(*) FILTER (WHERE _dlt_valid_to IS NULL) AS now
FROM raw.customers
GROUP BY 1
