-- Statements on the tables that all models share.

-- name: tables_present
SELECT relname::text FROM pg_class
WHERE relname IN ('library', 'format') AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1)

-- name: format_version
SELECT max(version) FROM {schema}.format

-- name: entries
SELECT full_name, upstream, sources, model_type, state_schema, state_table, temporality, fixed_intervals, metadata,
       last_seen, last_seen > now() - interval '1 hour',
       grid, filled, horizon, query_digest, reset_key, library_seen = last_seen, rows_deleted, {trusted}, {table_format},
       {looked_at}, {resets}
FROM {schema}.library LEFT JOIN {progress} AS progress USING (full_name)
WHERE {which}
ORDER BY full_name

-- name: looked_at
(SELECT looked_at FROM {schema}.last_runs
 WHERE last_runs.full_name = library.full_name AND failed_since IS NULL AND changed_at IS NULL)

-- name: no_progress
-- Stands in for `progress` in a schema that only other programs have written.
(SELECT NULL::text AS full_name, NULL::text AS grid, NULL::timestamptz[] AS filled, NULL::timestamptz AS horizon,
        NULL::text AS query_digest, NULL::text AS reset_key, NULL::timestamptz AS library_seen,
        NULL::bigint AS rows_deleted)

-- name: names
SELECT full_name FROM {schema}.library

-- name: register
INSERT INTO {schema}.library
    (full_name, upstream, sources, model_type, state_schema, state_table, temporality, fixed_intervals, metadata)
VALUES ($1, $2::text[], $3::text::jsonb, $4, $5, $6, $7, $8, $9::text::jsonb)
ON CONFLICT (full_name) DO UPDATE
SET (upstream, sources, model_type, state_schema, state_table, temporality, fixed_intervals, metadata, last_seen)
    = (excluded.upstream, excluded.sources, excluded.model_type, excluded.state_schema, excluded.state_table,
       excluded.temporality, excluded.fixed_intervals, excluded.metadata, now())

-- name: save_progress
INSERT INTO {schema}.progress (full_name, grid, filled, horizon, query_digest, reset_key, library_seen, rows_deleted,
                               trusted, table_format)
SELECT full_name, $2, $3::timestamptz[], $4, $5, $6, last_seen, $7, $8::timestamptz[], $9
FROM {schema}.library WHERE full_name = $1
ON CONFLICT (full_name) DO UPDATE
SET (grid, filled, horizon, query_digest, reset_key, library_seen, rows_deleted, trusted, table_format)
    = (excluded.grid, excluded.filled, excluded.horizon, excluded.query_digest, excluded.reset_key,
       excluded.library_seen, excluded.rows_deleted, excluded.trusted, excluded.table_format)

-- name: add_reset
UPDATE {schema}.progress SET reset_spans = reset_spans || $2::timestamptz[], reset_token = $3 WHERE full_name = $1

-- name: forget_resets
UPDATE {schema}.progress SET reset_spans = NULL, reset_token = NULL WHERE full_name = $1 AND reset_token = $2

-- name: record_error
INSERT INTO {schema}.errors (full_name, run_id, since, until, error_type, error_message, traceback)
VALUES ($1, $2, $3, $4, $5, $6, $7)
