-- Statements on `last_runs`.

-- name: all
SELECT full_name, looked_at, failed_since, failure, description, undecided, changed_at FROM {schema}.last_runs

-- name: record_failure
INSERT INTO {schema}.last_runs AS last (full_name, failed_since, failure, description)
VALUES ($1, now(), $2, $3::text::jsonb)
ON CONFLICT (full_name) DO UPDATE
SET (failed_since, failure, description) = (coalesce(last.failed_since, now()), excluded.failure, excluded.description)

-- name: record_looks
-- The rows are taken in order, so that two workers never deadlock. Losing them in a crash does no harm.
INSERT INTO {schema}.last_runs AS last (full_name, looked_at, undecided, changed_at)
SELECT full_name, looked_at, undecided, changed_at
FROM json_to_recordset($1::text::json)
     AS look (full_name text, looked_at timestamptz, undecided timestamptz[], changed_at timestamptz)
WHERE set_config('synchronous_commit', 'off', true) IS NOT NULL
ORDER BY full_name
ON CONFLICT (full_name) DO UPDATE
SET (looked_at, undecided, changed_at, failed_since, failure, description)
    = (excluded.looked_at, excluded.undecided, excluded.changed_at, NULL, NULL, NULL)
WHERE excluded.looked_at >= coalesce(last.looked_at, '-infinity')
