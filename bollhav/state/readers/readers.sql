-- Statements that only read. They use no column or table that another program's schema may lack.

-- name: environments
SELECT nspname::text FROM pg_namespace JOIN pg_class ON relnamespace = pg_namespace.oid
WHERE relname = 'library' AND (nspname = $1::text OR starts_with(nspname, $1::text || '_'))
  AND has_schema_privilege(pg_namespace.oid, 'USAGE')
ORDER BY nspname

-- name: tables_present
SELECT schema_name, table_name FROM unnest($1::text[], $2::text[]) AS wanted (schema_name, table_name)
WHERE to_regclass(format('%I.%I', schema_name, table_name)) IS NOT NULL

-- name: summary
-- One model's part of a UNION ALL: a row for each open status, and its newest applied window.
(SELECT {number}, status, count(*), min(since), NULL::timestamptz FROM {table}
 WHERE status IN ('pending', 'running', 'blocked', 'error') GROUP BY status)
UNION ALL
(SELECT {number}, status, 0, NULL, applied_at FROM {table} WHERE status = 'applied' ORDER BY until DESC LIMIT 1)

-- name: first_blocked_reason
(SELECT {number}, blocked_reason FROM {table} WHERE status = 'blocked' ORDER BY until LIMIT 1)

-- name: timeline
-- Rows of one status and reason, merged where they touch.
SELECT min(since), max(until), status, count(*), blocked_reason, max(applied_at)
FROM (
    SELECT *, count(*) FILTER (WHERE breaks) OVER (ORDER BY since, until) AS stretch
    FROM (
        SELECT since, until, status, blocked_reason, applied_at,
               since > lag(until) OVER by_time OR status <> lag(status) OVER by_time
                   OR blocked_reason IS DISTINCT FROM lag(blocked_reason) OVER by_time AS breaks
        FROM (
            SELECT since, until, status, applied_at,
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
