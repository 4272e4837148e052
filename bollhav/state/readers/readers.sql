-- Statements that only read. A column that a model's table may lack stands in braces; see `state/table.py`.

-- name: environments
SELECT nspname::text FROM pg_namespace JOIN pg_class ON relnamespace = pg_namespace.oid
WHERE relname = 'library' AND (nspname = $1::text OR starts_with(nspname, $1::text || '_'))
  AND has_schema_privilege(pg_namespace.oid, 'USAGE')
ORDER BY nspname

-- name: tables_present
-- Those of the tables that are there, each with whether the role may read it.
SELECT schema_name, table_name, has_table_privilege(found, 'SELECT')
FROM unnest($1::text[], $2::text[]) AS wanted (schema_name, table_name),
     to_regclass(format('%I.%I', schema_name, table_name)) AS found
WHERE found IS NOT NULL

-- name: connections_named
SELECT DISTINCT metadata ->> 'connection' FROM {schema}.library WHERE metadata ->> 'connection' IS NOT NULL ORDER BY 1

-- name: summary
-- One model's part of a UNION ALL. For each open status it has the row that `longest_owed` would give, with the number
-- of such rows and their first start. It also has the window that was applied last.
(SELECT DISTINCT ON (status) {number}, status, count(*) OVER alike, min(since) OVER alike,
        since, until, blocked_reason, {lock_key}, {owed_from}, greatest(until, {owed_since}),
        NULL::timestamptz, NULL::bigint, NULL::real
 FROM {table} WHERE status IN ('pending', 'running', 'blocked', 'error')
 WINDOW alike AS (PARTITION BY status) ORDER BY status, 9, 6)
UNION ALL
(SELECT {number}, status, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, applied_at, {row_count}, {seconds} FROM {table}
 WHERE status = 'applied' AND applied_at IS NOT NULL ORDER BY {landing_order} DESC LIMIT 1)

-- name: longest_owed
-- Of the rows of status $3. The last column is since when a run could have loaded it.
SELECT since, until, blocked_reason, {lock_key}, {owed_from}, greatest(until, {owed_since})
FROM {table} WHERE status = $3 AND {overlapping} AND $1::timestamptz < $2::timestamptz
ORDER BY 5, 2 LIMIT 1

-- name: last_reload
-- One model's part of a UNION ALL: when a window that may have been loaded before was last applied.
(SELECT {number}, max(applied_at) FROM (SELECT status, applied_at FROM {table} WHERE {reload} OFFSET 0) AS reloads
 WHERE status = 'applied')

-- name: has_landed_overdue_window
-- Whether a window that had been owed for longer than $2 was applied after $1.
SELECT EXISTS (SELECT FROM {table} WHERE status = 'applied' AND applied_at > $1 AND {owed_from} < applied_at - $2::interval)

-- name: failure_of_window
-- The last error of a window, and when it first failed after $4.
SELECT error_type, coalesce(error_message, ''),
       coalesce(min(created_at) FILTER (WHERE coalesce(created_at >= $4::timestamptz, true)) OVER (), created_at)
FROM {schema}.errors
WHERE full_name = $1 AND since IS NOT DISTINCT FROM $2::timestamptz AND until IS NOT DISTINCT FROM $3::timestamptz
ORDER BY created_at DESC, id DESC LIMIT 1

-- name: windows
SELECT since, until, status, blocked_reason, applied_at, {row_count}, {seconds}
FROM {table} WHERE {overlapping} AND $1::timestamptz < $2::timestamptz ORDER BY until DESC LIMIT $3

-- name: still_failing
-- The places, counted from 1, of those of the windows $1 to $2 that have not been applied since they failed at $3.
SELECT place FROM unnest($1::timestamptz[], $2::timestamptz[], $3::timestamptz[]) WITH ORDINALITY
                  AS failed (failed_since, failed_until, failed_at, place)
WHERE EXISTS (
    SELECT FROM {table}
    WHERE status <> 'applied' AND (since IS NULL OR (until > failed_since AND since < failed_until))
      AND coalesce({owed_since} <= failed_at, true)
)

-- name: timeline
-- Rows of one status and reason, merged where they touch.
SELECT min(since), max(until), status, count(*), blocked_reason, max(applied_at), sum(row_count)::bigint, sum(seconds)
FROM (
    SELECT *, count(*) FILTER (WHERE breaks) OVER (ORDER BY since, until) AS stretch
    FROM (
        SELECT since, until, status, blocked_reason, applied_at, row_count, seconds,
               since > lag(until) OVER by_time OR status <> lag(status) OVER by_time
                   OR blocked_reason IS DISTINCT FROM lag(blocked_reason) OVER by_time AS breaks
        FROM (
            SELECT since, until, status, applied_at, {row_count} AS row_count, {seconds} AS seconds,
                   CASE WHEN status = 'blocked' THEN blocked_reason END AS blocked_reason
            FROM {table}
        ) AS units
        WINDOW by_time AS (ORDER BY since, until)
    ) AS compared
) AS numbered
GROUP BY stretch, status, blocked_reason
ORDER BY stretch

-- name: errors
SELECT id, full_name, run_id::text, since, until, error_type, coalesce(error_message, ''), coalesce(traceback, ''),
       created_at
FROM {schema}.errors
WHERE ($1::text[] IS NULL OR full_name = ANY ($1::text[]))
  AND ($2::timestamptz IS NULL OR created_at >= $2::timestamptz)
  AND ($3::text IS NULL OR run_id::text = lower($3::text))
  AND ($4::timestamptz IS NULL OR since IS NULL OR (until > $4::timestamptz AND since < $5::timestamptz))
ORDER BY created_at DESC, id DESC
LIMIT $6::bigint

-- name: has_errors_table
SELECT to_regclass(format('%I.errors', $1::text)) IS NOT NULL

-- name: lock_is_held
SELECT EXISTS (
    SELECT FROM pg_locks
    WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = $1::bigint
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
)
