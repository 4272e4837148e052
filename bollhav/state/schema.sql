-- Format 3 of the state schema. Other programs share `library`, `errors` and the per-model tables, so those may
-- only gain columns with defaults, and indexes.

-- name: create_shared_tables
-- They start in format 2, from which `upgrade_format_2` takes them.
CREATE TABLE IF NOT EXISTS {schema}.library (
    full_name text PRIMARY KEY,
    upstream text[] NOT NULL,
    sources jsonb NOT NULL DEFAULT '[]',
    model_type text NOT NULL,
    state_schema text,
    state_table text,
    temporality text NOT NULL DEFAULT 'temporal',
    fixed_intervals boolean NOT NULL DEFAULT true,
    metadata jsonb NOT NULL DEFAULT jsonb_build_object(),
    last_seen timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE IF NOT EXISTS {schema}.errors (
    id bigserial PRIMARY KEY,
    full_name text NOT NULL,
    run_id uuid NOT NULL,
    since timestamptz,
    until timestamptz,
    error_type text NOT NULL,
    error_message text,
    traceback text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX IF NOT EXISTS errors_full_name_idx ON {schema}.errors (full_name);
CREATE INDEX IF NOT EXISTS errors_created_at_idx ON {schema}.errors (created_at DESC);
CREATE TABLE {schema}.progress (
    full_name text PRIMARY KEY,
    grid text NOT NULL,
    -- The start and end of each span that has rows. It is trusted while the last two columns still hold.
    filled timestamptz[] NOT NULL,
    horizon timestamptz,
    query_digest text,
    reset_key text,
    library_seen timestamptz NOT NULL,
    rows_deleted bigint NOT NULL,
    -- The start and end of each span that the ledger has taken on trust. NULL until the model has met its ledger.
    trusted timestamptz[]
);
CREATE TABLE {schema}.format (version integer PRIMARY KEY);
INSERT INTO {schema}.format VALUES (2)

-- name: upgrade_format_1
ALTER TABLE {schema}.progress ADD COLUMN trusted timestamptz[];
UPDATE {schema}.format SET version = 2

-- name: upgrade_format_2
-- `table_format` says which of our columns the model's own table has. That is extended when the model next runs.
ALTER TABLE {schema}.progress ADD COLUMN table_format integer NOT NULL DEFAULT 2;
-- What has been reset where state had no started row, and the last such reset. The model's next run tells its ledger.
ALTER TABLE {schema}.progress ADD COLUMN reset_spans timestamptz[], ADD COLUMN reset_token uuid;
-- How each model's last run ended. A model that has only ever failed in its set-up has a row here and none in `library`.
CREATE TABLE {schema}.last_runs (
    full_name text PRIMARY KEY,
    looked_at timestamptz,  -- when it last looked at its inputs
    failed_since timestamptz,  -- these three are set while its runs fail outside their windows
    failure text,
    description jsonb,
    undecided timestamptz[] NOT NULL DEFAULT ARRAY[]::timestamptz[],  -- the start and end of each such span
    changed_at timestamptz  -- when the definition changed, while there is history that it has not built
);
-- The models of whose trouble a channel has been told.
CREATE TABLE {schema}.notices (
    channel text NOT NULL,
    full_name text NOT NULL,
    since timestamptz NOT NULL,
    PRIMARY KEY (channel, full_name)
);
UPDATE {schema}.format SET version = 3

-- name: grants_like_progress
-- The statements that give the tables $2 of schema $1 the rights that `progress` has there.
SELECT format('GRANT %s ON %I.%I TO %s', privilege_type, $1::text, new_table,
              CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))), unnest($2::text[]) AS new_table
WHERE oid = format('%I.progress', $1::text)::regclass

-- name: create_model_table
CREATE TABLE {table} (
    id bigserial PRIMARY KEY,
    model_name text NOT NULL,
    run_id uuid NOT NULL,
    since timestamptz,
    until timestamptz,
    status text NOT NULL,
    blocked_reason text,
    applied_at timestamptz,
    temporality text NOT NULL DEFAULT 'temporal',
    UNIQUE (since, until)
);
CREATE UNIQUE INDEX "{digest}_oneshot_idx" ON {table} ((since IS NULL)) WHERE since IS NULL

-- name: extend_model_table
-- `receipt` is the token of the claim on a running row. On an applied row it equals `run_id` if the ledger has the load.
-- `reload` marks the windows that may have been loaded more than once, the only ones that can outdate others.
-- `owed_since` is when the row was added or last reopened. `lock_key` is the advisory lock of the worker that has it.
ALTER TABLE {table}
    ADD COLUMN IF NOT EXISTS receipt uuid DEFAULT NULL,
    ADD COLUMN IF NOT EXISTS started_at timestamptz DEFAULT NULL,
    ADD COLUMN IF NOT EXISTS reload boolean NOT NULL DEFAULT false,
    ADD COLUMN IF NOT EXISTS owed_since timestamptz DEFAULT NULL,
    ADD COLUMN IF NOT EXISTS lock_key bigint DEFAULT NULL,
    ADD COLUMN IF NOT EXISTS row_count bigint DEFAULT NULL,
    ADD COLUMN IF NOT EXISTS seconds real DEFAULT NULL;
CREATE INDEX IF NOT EXISTS "{digest}_applied_idx" ON {table} (applied_at) WHERE status = 'applied';
CREATE INDEX IF NOT EXISTS "{digest}_reload_idx" ON {table} (until) WHERE reload;
CREATE INDEX IF NOT EXISTS "{digest}_status_until_idx" ON {table} (status, until)
