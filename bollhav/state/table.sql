-- Statements on one model's table. {overlapping} picks the rows that overlap the window $1 to $2, and {unit} the row
-- of exactly that window. In the table of a model with no windows, both pick its one row.
-- A pending row that still has its `applied_at` has been reset, and the ledger has yet to hear of it.

-- name: fingerprint
-- Cheap signs of rows deleted behind our back, which would otherwise be windows that nobody owes.
-- The statuses sort as applied, blocked, error, pending, running, so the extremes tell which ones there cannot be.
SELECT min(since), max(since), EXISTS (SELECT FROM {table} WHERE since IS NULL),
       pg_stat_get_tuples_deleted($1::text::regclass),
       min(status), max(status)
FROM {table}

-- name: coverage
-- The rows' windows, merged where they touch.
SELECT min(since), max(until)
FROM (
    SELECT since, until, count(*) FILTER (WHERE since > reach) OVER (ORDER BY since, until) AS stretch
    FROM (
        SELECT since, until, max(until) OVER (ORDER BY since, until ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
        FROM {table} WHERE status = ANY ($3::text[]) AND {overlapping} AND {condition}
    ) AS ordered (since, until, reach)
) AS numbered
GROUP BY stretch

-- name: rows
SELECT since, until, status, blocked_reason, applied_at, {started_at}
FROM unnest($3::text[]) AS wanted (wanted_status),
     LATERAL (SELECT * FROM {table} WHERE status = wanted_status AND {overlapping} ORDER BY until LIMIT $4) AS found
ORDER BY since, until

-- name: requests
-- With $1, also what format 1 had reopened. The last column tells one request, or one attempt at it, from another.
SELECT since, until, status, blocked_reason, applied_at, NULL, {token} FROM {table}
WHERE (status = 'pending' AND applied_at IS NOT NULL) OR ($1 AND status <> 'applied' AND {reload})

-- name: request
UPDATE {table} SET status = 'pending', run_id = $3, blocked_reason = $4, applied_at = coalesce(applied_at, now())
                   {forget_attempts} {note_owed}
WHERE status NOT IN ('pending', 'blocked') AND {overlapping}

-- name: forget_requests
UPDATE {table} SET applied_at = NULL, blocked_reason = NULL {note_reload}
WHERE status = 'pending' AND applied_at IS NOT NULL AND {token} = ANY ($1::uuid[])

-- name: reloaded
-- With $1, also the newest window.
SELECT since, until, status, blocked_reason, applied_at FROM {table}
WHERE {reload} AND status = 'applied' AND applied_at > $2
UNION
(SELECT since, until, status, blocked_reason, applied_at FROM {table}
 WHERE $1 AND status = 'applied' AND applied_at > $2 ORDER BY {landing_order} DESC LIMIT 1)
ORDER BY since, until

-- name: count_blocked
SELECT count(*) FROM {table} WHERE status = 'blocked' AND {overlapping}

-- name: fill
INSERT INTO {table} (model_name, run_id, temporality, status, reload, owed_since, since, until)
SELECT $3, $4, $5, 'pending', $6, now(), to_timestamp(since), to_timestamp(until)
FROM unnest($1::text::float8[], $2::text::float8[]) AS cell (since, until)

-- name: analyze
ANALYZE {table} (status, until)

-- name: clear
DELETE FROM {table}

-- name: remove_open
DELETE FROM {table}
WHERE (since, until) IN (SELECT * FROM unnest($1::timestamptz[], $2::timestamptz[]))
  AND status NOT IN ('applied', 'running')

-- name: remove_open_outside
DELETE FROM {table} WHERE status IN ('pending', 'blocked', 'error') AND (until <= $1 OR since >= $2) RETURNING 1

-- name: lock_open
-- Keeps workers from claiming the rows that are about to be cut anew.
SELECT FROM {table} WHERE status IN ('pending', 'blocked', 'error') FOR UPDATE

-- name: reopen
UPDATE {table} SET status = 'pending', run_id = $3, blocked_reason = NULL, applied_at = NULL
                   {forget_attempts} {note_owed}
WHERE status = ANY ($4::text[]) AND {overlapping}

-- name: mark_applied
WITH marked AS (
    UPDATE {table} SET status = 'applied', run_id = $3, blocked_reason = NULL, applied_at = clock_timestamp(),
                       started_at = clock_timestamp(), receipt = $3, row_count = NULL, seconds = NULL
    WHERE status = ANY ($4::text[]) AND {within} AND {not_reset}
    RETURNING model_name
)
SELECT count(*), CASE WHEN count(*) > 0 THEN pg_notify('{channel}', min(model_name)) END::text FROM marked

-- name: mark_blocked
-- Rows that another worker is changing are left to it, so that two of these never deadlock.
UPDATE {table} SET status = 'blocked', run_id = $3, blocked_reason = $4
WHERE id IN (
    SELECT id FROM {table}
    WHERE status IN ('pending', 'blocked', 'error') AND {within} AND {not_reset} AND blocked_reason IS DISTINCT FROM $4
    FOR UPDATE SKIP LOCKED
)

-- name: claim
-- Lock, then look: UPDATE tests the row's newest version, so it sees what the lock's last holder committed.
-- It also lets go of the previous claim's lock ($6), which saves a round trip. A claim need not outlive a crash.
-- A row that is in another worker's group has that group's lock.
WITH lock AS MATERIALIZED (
    SELECT pg_advisory_unlock($6::bigint), pg_try_advisory_lock($3::bigint) AS held, {unsettled} AS unsettled,
           set_config('synchronous_commit', 'off', true)
), claimed AS (
    UPDATE {table} SET status = 'running', run_id = $4, blocked_reason = NULL, started_at = clock_timestamp(),
                       receipt = $5, lock_key = $3
    FROM lock WHERE held AND NOT unsettled AND {unit} AND status <> 'applied' AND {not_reset}
                AND (lock_key IS NULL OR pg_try_advisory_xact_lock_shared(lock_key))
    RETURNING id
)
SELECT held, unsettled, id,
       CASE WHEN held AND id IS NULL THEN EXISTS (SELECT FROM {table} WHERE {unit} AND status = 'running') END
FROM lock LEFT JOIN claimed ON true

-- name: claim_group
-- The same for the rows within a span that no worker has. Rows that another worker is changing are left to it.
WITH lock AS MATERIALIZED (
    SELECT pg_advisory_unlock($6::bigint), pg_try_advisory_lock($3::bigint) AS held, {unsettled} AS unsettled,
           set_config('synchronous_commit', 'off', true)
), claimed AS (
    UPDATE {table} SET status = 'running', run_id = $4, blocked_reason = NULL, started_at = statement_timestamp(),
                       receipt = $5, lock_key = $3
    WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM {table}
        WHERE (SELECT held AND NOT unsettled FROM lock) AND {within} AND since < $2 AND status <> 'applied'
          AND status <> 'running' AND {not_reset} AND (lock_key IS NULL OR pg_try_advisory_xact_lock_shared(lock_key))
        FOR UPDATE SKIP LOCKED
    ))
    RETURNING id, date_part('epoch', since) AS since, date_part('epoch', until) AS until
)
SELECT (SELECT held FROM lock), array_agg(id), array_agg(since), array_agg(until) FROM claimed

-- name: has_open_window
EXISTS (
    SELECT FROM unnest(ARRAY['pending', 'running', 'blocked', 'error']) AS open (open_status),
         LATERAL (SELECT since FROM {table} WHERE status = open_status AND until > {since} ORDER BY until LIMIT 1) AS first
    WHERE first.since < {until}
)

-- name: has_open_unit
EXISTS (SELECT FROM {table} WHERE since IS NULL AND status <> 'applied')

-- name: holds_claim
SELECT 1 FROM {table} WHERE {claimed}

-- name: seal
-- It fails where a claim is lost, so a COMMIT that follows it in the same message does not happen.
WITH sealed AS (
    UPDATE {table} SET status = 'applied', applied_at = clock_timestamp(), receipt = run_id, lock_key = NULL,
                       row_count = {rows}, seconds = date_part('epoch', clock_timestamp() - started_at) / {windows}
    {counts}
    WHERE {claimed}
    RETURNING model_name
)
SELECT CASE WHEN count(*) = {windows} THEN pg_notify('{channel}', min(model_name))::text ELSE {refusal} END
FROM sealed

-- name: give_up
WITH given_up AS (
    UPDATE {table} SET status = $1, blocked_reason = $2, lock_key = NULL WHERE {claimed} RETURNING model_name
)
SELECT pg_notify('{channel}', min(model_name))::text FROM given_up HAVING count(*) > 0
