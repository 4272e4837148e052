-- Statements on `notices`. $1 is a channel, and $2 a model.

-- name: told
SELECT full_name FROM {schema}.notices WHERE channel = $1

-- name: begin
INSERT INTO {schema}.notices (channel, full_name, since) VALUES ($1, $2, coalesce($3::timestamptz, now()))
ON CONFLICT DO NOTHING
RETURNING since

-- name: end
DELETE FROM {schema}.notices WHERE channel = $1 AND full_name = $2 RETURNING since
