-- For those who watch a model from outside.

-- name: tally
-- $1 is the newest `applied_at` that the watcher has seen.
SELECT max(applied_at), count(*), count(*) FILTER (WHERE applied_at <= $1::timestamptz)
FROM {table} WHERE status = 'applied'

-- name: applied_after
SELECT since, until FROM {table} WHERE status = 'applied' AND applied_at > $1 AND applied_at <= $2
