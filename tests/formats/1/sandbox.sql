CREATE SCHEMA s;
CREATE SCHEMA s_pr1;
CREATE SCHEMA z_bollhav;
CREATE SCHEMA z_bollhav_pr1;
CREATE TABLE s.appends (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.gated (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE VIEW s.view AS
 SELECT appends.at,
    appends.n
   FROM s.appends;
CREATE TABLE s.z_bollhav_receipts (
    target character(16) NOT NULL,
    scope character varying(64) NOT NULL,
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    written_us bigint NOT NULL
);
CREATE TABLE s_pr1.appends (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s_pr1.gated (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE VIEW s_pr1.view AS
 SELECT appends.at,
    appends.n
   FROM s_pr1.appends;
CREATE TABLE s_pr1.z_bollhav_receipts (
    target character(16) NOT NULL,
    scope character varying(64) NOT NULL,
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    written_us bigint NOT NULL
);
CREATE TABLE s_pr1.z_bollhav_sandbox_a15a6f71a2a14d1d (
    mark integer
);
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
CREATE TABLE z_bollhav.dw_s_gated_b04ad0740ae92bd3 (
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
CREATE SEQUENCE z_bollhav.dw_s_gated_b04ad0740ae92bd3_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_gated_b04ad0740ae92bd3_id_seq OWNED BY z_bollhav.dw_s_gated_b04ad0740ae92bd3.id;
CREATE TABLE z_bollhav.dw_s_view_e780d488da910da4 (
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
CREATE SEQUENCE z_bollhav.dw_s_view_e780d488da910da4_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_view_e780d488da910da4_id_seq OWNED BY z_bollhav.dw_s_view_e780d488da910da4.id;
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
CREATE TABLE z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 (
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
CREATE SEQUENCE z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0_id_seq OWNED BY z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0.id;
CREATE TABLE z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 (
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
CREATE SEQUENCE z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3_id_seq OWNED BY z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3.id;
CREATE TABLE z_bollhav_pr1.dw_s_view_e780d488da910da4 (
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
CREATE SEQUENCE z_bollhav_pr1.dw_s_view_e780d488da910da4_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav_pr1.dw_s_view_e780d488da910da4_id_seq OWNED BY z_bollhav_pr1.dw_s_view_e780d488da910da4.id;
CREATE TABLE z_bollhav_pr1.errors (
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
CREATE SEQUENCE z_bollhav_pr1.errors_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav_pr1.errors_id_seq OWNED BY z_bollhav_pr1.errors.id;
CREATE TABLE z_bollhav_pr1.format (
    version integer NOT NULL
);
CREATE TABLE z_bollhav_pr1.library (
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
CREATE TABLE z_bollhav_pr1.progress (
    full_name text NOT NULL,
    grid text NOT NULL,
    filled timestamp with time zone[] NOT NULL,
    horizon timestamp with time zone,
    query_digest text,
    reset_key text,
    library_seen timestamp with time zone NOT NULL,
    rows_deleted bigint NOT NULL
);
CREATE TABLE z_bollhav_pr1.z_bollhav_sandbox_a15a6f71a2a14d1d (
    mark integer
);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_gated_b04ad0740ae92bd3 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_gated_b04ad0740ae92bd3_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_view_e780d488da910da4 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_view_e780d488da910da4_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.errors ALTER COLUMN id SET DEFAULT nextval('z_bollhav.errors_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 ALTER COLUMN id SET DEFAULT nextval('z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 ALTER COLUMN id SET DEFAULT nextval('z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_view_e780d488da910da4 ALTER COLUMN id SET DEFAULT nextval('z_bollhav_pr1.dw_s_view_e780d488da910da4_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav_pr1.errors ALTER COLUMN id SET DEFAULT nextval('z_bollhav_pr1.errors_id_seq'::regclass);
INSERT INTO s.appends VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.appends VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.appends VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.gated VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.gated VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.gated VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'applied', 1704067200000000, 1704326400000000, 1798900080359952);
INSERT INTO s_pr1.appends VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s_pr1.appends VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s_pr1.gated VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s_pr1.gated VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s_pr1.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'applied', 1704067200000000, 1704240000000000, 1798900080450737);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (1, 'dw.s.appends', '1020ba19-2277-47b6-a1e4-8c159a490d13', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.351599+00', 'temporal', NULL, '2027-01-02 14:28:00.349684+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (2, 'dw.s.appends', '1020ba19-2277-47b6-a1e4-8c159a490d13', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.35326+00', 'temporal', NULL, '2027-01-02 14:28:00.35209+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (3, 'dw.s.appends', '1020ba19-2277-47b6-a1e4-8c159a490d13', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.354723+00', 'temporal', NULL, '2027-01-02 14:28:00.353707+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (1, 'dw.s.gated', '1020ba19-2277-47b6-a1e4-8c159a490d13', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.396182+00', 'temporal', NULL, '2027-01-02 14:28:00.392278+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (2, 'dw.s.gated', '1020ba19-2277-47b6-a1e4-8c159a490d13', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.399118+00', 'temporal', NULL, '2027-01-02 14:28:00.396949+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (3, 'dw.s.gated', '1020ba19-2277-47b6-a1e4-8c159a490d13', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.401627+00', 'temporal', NULL, '2027-01-02 14:28:00.399744+00', false);
INSERT INTO z_bollhav.dw_s_view_e780d488da910da4 VALUES (1, 'dw.s.view', '1020ba19-2277-47b6-a1e4-8c159a490d13', NULL, NULL, 'applied', NULL, '2027-01-02 14:28:00.374181+00', 'temporal', NULL, '2027-01-02 14:28:00.372323+00', false);
INSERT INTO z_bollhav.format VALUES (1);
INSERT INTO z_bollhav.library VALUES ('dw.s.appends', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_appends_ec177feb0d10ccc0', 'temporal', true, '{"tags": ["all", "appends", "dw", "dw.s.appends", "s", "s.appends"], "table": "appends", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:28:00.335928+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.view', '{dw.s.appends}', '[]', 'VIEW', 'z_bollhav', 'dw_s_view_e780d488da910da4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.view", "s", "s.view", "view"], "table": "view", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.appends", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:28:00.361663+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.gated', '{dw.s.view}', '[]', 'TABLE', 'z_bollhav', 'dw_s_gated_b04ad0740ae92bd3', 'temporal', true, '{"tags": ["all", "dw", "dw.s.gated", "gated", "s", "s.gated"], "table": "gated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.view", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:28:00.376022+00');
INSERT INTO z_bollhav.progress VALUES ('dw.s.appends', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:28:00.335928+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.view', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, 'cde561483d31ac22', NULL, '2027-01-02 14:28:00.361663+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.gated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:28:00.376022+00', 0);
INSERT INTO z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 VALUES (1, 'dw.s.appends', '2db4363d-1228-44de-b67b-dfebe2c961c7', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.444022+00', 'temporal', NULL, '2027-01-02 14:28:00.442065+00', false);
INSERT INTO z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 VALUES (2, 'dw.s.appends', '2db4363d-1228-44de-b67b-dfebe2c961c7', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.445805+00', 'temporal', NULL, '2027-01-02 14:28:00.444511+00', false);
INSERT INTO z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 VALUES (1, 'dw.s.gated', '2db4363d-1228-44de-b67b-dfebe2c961c7', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.486138+00', 'temporal', NULL, '2027-01-02 14:28:00.482738+00', false);
INSERT INTO z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 VALUES (2, 'dw.s.gated', '2db4363d-1228-44de-b67b-dfebe2c961c7', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:28:00.488991+00', 'temporal', NULL, '2027-01-02 14:28:00.486861+00', false);
INSERT INTO z_bollhav_pr1.dw_s_view_e780d488da910da4 VALUES (1, 'dw.s.view', '2db4363d-1228-44de-b67b-dfebe2c961c7', NULL, NULL, 'applied', NULL, '2027-01-02 14:28:00.465128+00', 'temporal', NULL, '2027-01-02 14:28:00.463305+00', false);
INSERT INTO z_bollhav_pr1.format VALUES (1);
INSERT INTO z_bollhav_pr1.library VALUES ('dw.s.appends', '{}', '[]', 'TABLE', 'z_bollhav_pr1', 'dw_s_appends_ec177feb0d10ccc0', 'temporal', true, '{"tags": ["all", "appends", "dw", "dw.s.appends", "s", "s.appends"], "table": "appends", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:28:00.428023+00');
INSERT INTO z_bollhav_pr1.library VALUES ('dw.s.view', '{dw.s.appends}', '[]', 'VIEW', 'z_bollhav_pr1', 'dw_s_view_e780d488da910da4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.view", "s", "s.view", "view"], "table": "view", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.appends", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:28:00.452406+00');
INSERT INTO z_bollhav_pr1.library VALUES ('dw.s.gated', '{dw.s.view}', '[]', 'TABLE', 'z_bollhav_pr1', 'dw_s_gated_b04ad0740ae92bd3', 'temporal', true, '{"tags": ["all", "dw", "dw.s.gated", "gated", "s", "s.gated"], "table": "gated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.view", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:28:00.466979+00');
INSERT INTO z_bollhav_pr1.progress VALUES ('dw.s.appends', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-03 00:00:00+00"}', '2024-01-03 00:00:00+00', NULL, NULL, '2027-01-02 14:28:00.428023+00', 0);
INSERT INTO z_bollhav_pr1.progress VALUES ('dw.s.view', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, 'e94d50416b299973', NULL, '2027-01-02 14:28:00.452406+00', 0);
INSERT INTO z_bollhav_pr1.progress VALUES ('dw.s.gated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-03 00:00:00+00"}', '2024-01-03 00:00:00+00', NULL, NULL, '2027-01-02 14:28:00.466979+00', 0);
SELECT pg_catalog.setval('z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_gated_b04ad0740ae92bd3_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_view_e780d488da910da4_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.errors_id_seq', 1, false);
SELECT pg_catalog.setval('z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0_id_seq', 2, true);
SELECT pg_catalog.setval('z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3_id_seq', 2, true);
SELECT pg_catalog.setval('z_bollhav_pr1.dw_s_view_e780d488da910da4_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav_pr1.errors_id_seq', 1, false);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
ALTER TABLE ONLY s_pr1.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_gated_b04ad0740ae92bd3
    ADD CONSTRAINT dw_s_gated_b04ad0740ae92bd3_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_gated_b04ad0740ae92bd3
    ADD CONSTRAINT dw_s_gated_b04ad0740ae92bd3_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_view_e780d488da910da4
    ADD CONSTRAINT dw_s_view_e780d488da910da4_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_view_e780d488da910da4
    ADD CONSTRAINT dw_s_view_e780d488da910da4_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.errors
    ADD CONSTRAINT errors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY z_bollhav.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3
    ADD CONSTRAINT dw_s_gated_b04ad0740ae92bd3_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3
    ADD CONSTRAINT dw_s_gated_b04ad0740ae92bd3_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_view_e780d488da910da4
    ADD CONSTRAINT dw_s_view_e780d488da910da4_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav_pr1.dw_s_view_e780d488da910da4
    ADD CONSTRAINT dw_s_view_e780d488da910da4_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav_pr1.errors
    ADD CONSTRAINT errors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav_pr1.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY z_bollhav_pr1.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav_pr1.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (full_name);
CREATE INDEX gated_window_54eacf1b ON s.gated USING btree (at);
CREATE INDEX gated_window_0d0c6f9a ON s_pr1.gated USING btree (at);
CREATE UNIQUE INDEX b04ad0740ae92bd3_oneshot_idx ON z_bollhav.dw_s_gated_b04ad0740ae92bd3 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX b04ad0740ae92bd3_reload_idx ON z_bollhav.dw_s_gated_b04ad0740ae92bd3 USING btree (until) WHERE reload;
CREATE INDEX b04ad0740ae92bd3_status_until_idx ON z_bollhav.dw_s_gated_b04ad0740ae92bd3 USING btree (status, until);
CREATE UNIQUE INDEX e780d488da910da4_oneshot_idx ON z_bollhav.dw_s_view_e780d488da910da4 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX e780d488da910da4_reload_idx ON z_bollhav.dw_s_view_e780d488da910da4 USING btree (until) WHERE reload;
CREATE INDEX e780d488da910da4_status_until_idx ON z_bollhav.dw_s_view_e780d488da910da4 USING btree (status, until);
CREATE UNIQUE INDEX ec177feb0d10ccc0_oneshot_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ec177feb0d10ccc0_reload_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (until) WHERE reload;
CREATE INDEX ec177feb0d10ccc0_status_until_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (status, until);
CREATE INDEX errors_created_at_idx ON z_bollhav.errors USING btree (created_at DESC);
CREATE INDEX errors_full_name_idx ON z_bollhav.errors USING btree (full_name);
CREATE UNIQUE INDEX b04ad0740ae92bd3_oneshot_idx ON z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX b04ad0740ae92bd3_reload_idx ON z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 USING btree (until) WHERE reload;
CREATE INDEX b04ad0740ae92bd3_status_until_idx ON z_bollhav_pr1.dw_s_gated_b04ad0740ae92bd3 USING btree (status, until);
CREATE UNIQUE INDEX e780d488da910da4_oneshot_idx ON z_bollhav_pr1.dw_s_view_e780d488da910da4 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX e780d488da910da4_reload_idx ON z_bollhav_pr1.dw_s_view_e780d488da910da4 USING btree (until) WHERE reload;
CREATE INDEX e780d488da910da4_status_until_idx ON z_bollhav_pr1.dw_s_view_e780d488da910da4 USING btree (status, until);
CREATE UNIQUE INDEX ec177feb0d10ccc0_oneshot_idx ON z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ec177feb0d10ccc0_reload_idx ON z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 USING btree (until) WHERE reload;
CREATE INDEX ec177feb0d10ccc0_status_until_idx ON z_bollhav_pr1.dw_s_appends_ec177feb0d10ccc0 USING btree (status, until);
CREATE INDEX errors_created_at_idx ON z_bollhav_pr1.errors USING btree (created_at DESC);
CREATE INDEX errors_full_name_idx ON z_bollhav_pr1.errors USING btree (full_name);
