CREATE SCHEMA z_bollhav;
CREATE TABLE z_bollhav.dw_s_appends_ec177feb0d10ccc0 (
    id bigint NOT NULL,
    model_name text NOT NULL,
    run_id uuid NOT NULL,
    since timestamp with time zone,
    until timestamp with time zone,
    status text NOT NULL,
    blocked_reason text,
    applied_at timestamp with time zone,
    temporality text DEFAULT 'temporal'::text NOT NULL,
    receipt uuid,
    started_at timestamp with time zone,
    reload boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq OWNED BY z_bollhav.dw_s_appends_ec177feb0d10ccc0.id;
CREATE TABLE z_bollhav.dw_s_late_60764e9057476446 (
    id bigint NOT NULL,
    model_name text NOT NULL,
    run_id uuid NOT NULL,
    since timestamp with time zone,
    until timestamp with time zone,
    status text NOT NULL,
    blocked_reason text,
    applied_at timestamp with time zone,
    temporality text DEFAULT 'temporal'::text NOT NULL,
    receipt uuid,
    started_at timestamp with time zone,
    reload boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE z_bollhav.dw_s_late_60764e9057476446_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_late_60764e9057476446_id_seq OWNED BY z_bollhav.dw_s_late_60764e9057476446.id;
CREATE TABLE z_bollhav.dw_s_once_e6c9141b1a987c07 (
    id bigint NOT NULL,
    model_name text NOT NULL,
    run_id uuid NOT NULL,
    since timestamp with time zone,
    until timestamp with time zone,
    status text NOT NULL,
    blocked_reason text,
    applied_at timestamp with time zone,
    temporality text DEFAULT 'temporal'::text NOT NULL,
    receipt uuid,
    started_at timestamp with time zone,
    reload boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE z_bollhav.dw_s_once_e6c9141b1a987c07_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_once_e6c9141b1a987c07_id_seq OWNED BY z_bollhav.dw_s_once_e6c9141b1a987c07.id;
CREATE TABLE z_bollhav.errors (
    id bigint NOT NULL,
    full_name text NOT NULL,
    run_id uuid NOT NULL,
    since timestamp with time zone,
    until timestamp with time zone,
    error_type text NOT NULL,
    error_message text,
    traceback text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE SEQUENCE z_bollhav.errors_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.errors_id_seq OWNED BY z_bollhav.errors.id;
CREATE TABLE z_bollhav.format (
    version integer NOT NULL
);
CREATE TABLE z_bollhav.library (
    full_name text NOT NULL,
    upstream text[] NOT NULL,
    sources jsonb DEFAULT '[]'::jsonb NOT NULL,
    model_type text NOT NULL,
    state_schema text,
    state_table text,
    temporality text DEFAULT 'temporal'::text NOT NULL,
    fixed_intervals boolean DEFAULT true NOT NULL,
    metadata jsonb DEFAULT jsonb_build_object() NOT NULL,
    last_seen timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE z_bollhav.progress (
    full_name text NOT NULL,
    grid text NOT NULL,
    filled timestamp with time zone[] NOT NULL,
    horizon timestamp with time zone,
    query_digest text,
    reset_key text,
    library_seen timestamp with time zone NOT NULL,
    rows_deleted bigint NOT NULL
);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_late_60764e9057476446 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_late_60764e9057476446_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_once_e6c9141b1a987c07 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_once_e6c9141b1a987c07_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.errors ALTER COLUMN id SET DEFAULT nextval('z_bollhav.errors_id_seq'::regclass);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (1, 'dw.s.appends', '37b0648d-d90f-43c5-bfee-e2f0f0492130', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 10:07:58.057948+00', 'temporal', NULL, '2027-01-02 10:07:57.752842+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (2, 'dw.s.appends', '37b0648d-d90f-43c5-bfee-e2f0f0492130', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', 'b1c6d88b-2906-4c69-9861-5c8f7684ae6d', '2027-01-02 10:07:58.058387+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (3, 'dw.s.appends', '37b0648d-d90f-43c5-bfee-e2f0f0492130', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 10:07:58.062649+00', 'temporal', NULL, '2027-01-02 10:07:58.061559+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (4, 'dw.s.appends', '802e4380-d02b-4bd6-b323-13cf33d3fa2d', '2024-01-04 00:00:00+00', '2024-01-05 00:00:00+00', 'running', NULL, NULL, 'temporal', 'ceba20d6-8d15-46e5-9738-7c85c33c7954', '2027-01-02 10:07:58.11458+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (2, 'dw.s.late', '37b0648d-d90f-43c5-bfee-e2f0f0492130', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'blocked', 'STATE_002: upstream ''dw.s.appends'' (encapsulate)', NULL, 'temporal', NULL, NULL, false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (1, 'dw.s.late', '37b0648d-d90f-43c5-bfee-e2f0f0492130', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 10:07:58.085941+00', 'temporal', NULL, '2027-01-02 10:07:58.084258+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (4, 'dw.s.late', 'fa56d4a0-0c30-4ec1-90bc-b82a5486c5f8', '2024-01-04 00:00:00+00', '2024-01-05 00:00:00+00', 'blocked', 'STATE_002: upstream ''dw.s.appends'' (encapsulate)', NULL, 'temporal', NULL, NULL, false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (3, 'dw.s.late', 'fa56d4a0-0c30-4ec1-90bc-b82a5486c5f8', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 10:07:58.143995+00', 'temporal', NULL, '2027-01-02 10:07:58.141974+00', true);
INSERT INTO z_bollhav.dw_s_once_e6c9141b1a987c07 VALUES (1, 'dw.s.once', '37b0648d-d90f-43c5-bfee-e2f0f0492130', NULL, NULL, 'applied', NULL, '2027-01-02 10:07:58.074414+00', 'timeless', NULL, '2027-01-02 10:07:58.07292+00', false);
INSERT INTO z_bollhav.errors VALUES (1, 'dw.s.appends', '37b0648d-d90f-43c5-bfee-e2f0f0492130', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'RuntimeError: the source is down', '2027-01-02 10:07:58.060607+00');
INSERT INTO z_bollhav.format VALUES (1);
INSERT INTO z_bollhav.library VALUES ('dw.s.appends', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_appends_ec177feb0d10ccc0', 'temporal', true, '{"tags": ["all", "appends", "dw", "dw.s.appends", "s", "s.appends"], "table": "appends", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 10:07:57.742365+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.once', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_once_e6c9141b1a987c07', 'timeless', true, '{"tags": ["all", "dw", "dw.s.once", "once", "s", "s.once"], "table": "once", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 10:07:58.066115+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.late', '{dw.s.appends}', '[]', 'TABLE', 'z_bollhav', 'dw_s_late_60764e9057476446', 'temporal', true, '{"tags": ["all", "dw", "dw.s.late", "late", "s", "s.late"], "table": "late", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": 1, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.appends", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 10:07:58.075802+00');
INSERT INTO z_bollhav.progress VALUES ('dw.s.once', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 10:07:58.066115+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.appends', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-05 00:00:00+00"}', '2024-01-05 00:00:00+00', NULL, NULL, '2027-01-02 10:07:57.742365+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.late', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-05 00:00:00+00"}', '2024-01-05 00:00:00+00', NULL, NULL, '2027-01-02 10:07:58.075802+00', 0);
SELECT pg_catalog.setval('z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq', 4, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_late_60764e9057476446_id_seq', 4, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_once_e6c9141b1a987c07_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.errors_id_seq', 1, true);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_late_60764e9057476446
    ADD CONSTRAINT dw_s_late_60764e9057476446_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_late_60764e9057476446
    ADD CONSTRAINT dw_s_late_60764e9057476446_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_once_e6c9141b1a987c07
    ADD CONSTRAINT dw_s_once_e6c9141b1a987c07_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_once_e6c9141b1a987c07
    ADD CONSTRAINT dw_s_once_e6c9141b1a987c07_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.errors
    ADD CONSTRAINT errors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY z_bollhav.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (full_name);
CREATE UNIQUE INDEX "60764e9057476446_oneshot_idx" ON z_bollhav.dw_s_late_60764e9057476446 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "60764e9057476446_reload_idx" ON z_bollhav.dw_s_late_60764e9057476446 USING btree (until) WHERE reload;
CREATE INDEX "60764e9057476446_status_until_idx" ON z_bollhav.dw_s_late_60764e9057476446 USING btree (status, until);
CREATE UNIQUE INDEX e6c9141b1a987c07_oneshot_idx ON z_bollhav.dw_s_once_e6c9141b1a987c07 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX e6c9141b1a987c07_reload_idx ON z_bollhav.dw_s_once_e6c9141b1a987c07 USING btree (until) WHERE reload;
CREATE INDEX e6c9141b1a987c07_status_until_idx ON z_bollhav.dw_s_once_e6c9141b1a987c07 USING btree (status, until);
CREATE UNIQUE INDEX ec177feb0d10ccc0_oneshot_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ec177feb0d10ccc0_reload_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (until) WHERE reload;
CREATE INDEX ec177feb0d10ccc0_status_until_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (status, until);
CREATE INDEX errors_created_at_idx ON z_bollhav.errors USING btree (created_at DESC);
CREATE INDEX errors_full_name_idx ON z_bollhav.errors USING btree (full_name);
