CREATE SCHEMA core;
CREATE SCHEMA marts;
CREATE SCHEMA raw;
CREATE SCHEMA shop;
CREATE SCHEMA z_bollhav;
CREATE TABLE core.versions (
    id integer NOT NULL,
    placed_at timestamp with time zone,
    amount integer,
    valid_from timestamp with time zone NOT NULL,
    valid_to timestamp with time zone,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE core.z_bollhav_ledger (
    target character(16) NOT NULL,
    number bigint NOT NULL,
    place integer NOT NULL,
    kind character varying(16) NOT NULL,
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    load_key character varying(64) NOT NULL,
    seen bigint NOT NULL,
    as_of_us bigint NOT NULL,
    row_count bigint NOT NULL
);
CREATE TABLE core.z_bollhav_models (
    target character(16) NOT NULL,
    record text NOT NULL
);
CREATE TABLE marts.sales (
    day date,
    amount integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE VIEW marts.shown AS
 SELECT sales.day,
    sales.amount
   FROM marts.sales;
CREATE TABLE marts.total (
    amount integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE marts.z_bollhav_ledger (
    target character(16) NOT NULL,
    number bigint NOT NULL,
    place integer NOT NULL,
    kind character varying(16) NOT NULL,
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    load_key character varying(64) NOT NULL,
    seen bigint NOT NULL,
    as_of_us bigint NOT NULL,
    row_count bigint NOT NULL
);
CREATE TABLE marts.z_bollhav_models (
    target character(16) NOT NULL,
    record text NOT NULL
);
CREATE TABLE raw.orders (
    id integer NOT NULL,
    placed_at timestamp with time zone,
    amount integer,
    changed_at timestamp with time zone,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE raw.z_bollhav_ledger (
    target character(16) NOT NULL,
    number bigint NOT NULL,
    place integer NOT NULL,
    kind character varying(16) NOT NULL,
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    load_key character varying(64) NOT NULL,
    seen bigint NOT NULL,
    as_of_us bigint NOT NULL,
    row_count bigint NOT NULL
);
CREATE TABLE raw.z_bollhav_models (
    target character(16) NOT NULL,
    record text NOT NULL
);
CREATE TABLE shop.orders (
    id integer NOT NULL,
    placed_at timestamp with time zone,
    amount integer,
    changed_at timestamp with time zone
);
CREATE TABLE z_bollhav.cr_versions_c02b273a73f9c78c (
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
    reload boolean DEFAULT false NOT NULL,
    owed_since timestamp with time zone,
    lock_key bigint,
    row_count bigint,
    seconds real
);
CREATE SEQUENCE z_bollhav.cr_versions_c02b273a73f9c78c_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.cr_versions_c02b273a73f9c78c_id_seq OWNED BY z_bollhav.cr_versions_c02b273a73f9c78c.id;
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
CREATE TABLE z_bollhav.last_runs (
    full_name text NOT NULL,
    looked_at timestamp with time zone,
    failed_since timestamp with time zone,
    failure text,
    description jsonb,
    undecided timestamp with time zone[] DEFAULT ARRAY[]::timestamp with time zone[] NOT NULL,
    changed_at timestamp with time zone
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
CREATE TABLE z_bollhav.mrts_sales_a38dba5f3e867c2e (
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
    reload boolean DEFAULT false NOT NULL,
    owed_since timestamp with time zone,
    lock_key bigint,
    row_count bigint,
    seconds real
);
CREATE SEQUENCE z_bollhav.mrts_sales_a38dba5f3e867c2e_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.mrts_sales_a38dba5f3e867c2e_id_seq OWNED BY z_bollhav.mrts_sales_a38dba5f3e867c2e.id;
CREATE TABLE z_bollhav.mrts_shown_b1435a6f82d6ed0a (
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
    reload boolean DEFAULT false NOT NULL,
    owed_since timestamp with time zone,
    lock_key bigint,
    row_count bigint,
    seconds real
);
CREATE SEQUENCE z_bollhav.mrts_shown_b1435a6f82d6ed0a_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.mrts_shown_b1435a6f82d6ed0a_id_seq OWNED BY z_bollhav.mrts_shown_b1435a6f82d6ed0a.id;
CREATE TABLE z_bollhav.mrts_total_557ade4ecc8ec341 (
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
    reload boolean DEFAULT false NOT NULL,
    owed_since timestamp with time zone,
    lock_key bigint,
    row_count bigint,
    seconds real
);
CREATE SEQUENCE z_bollhav.mrts_total_557ade4ecc8ec341_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.mrts_total_557ade4ecc8ec341_id_seq OWNED BY z_bollhav.mrts_total_557ade4ecc8ec341.id;
CREATE TABLE z_bollhav.notices (
    channel text NOT NULL,
    full_name text NOT NULL,
    since timestamp with time zone NOT NULL
);
CREATE TABLE z_bollhav.progress (
    full_name text NOT NULL,
    grid text NOT NULL,
    filled timestamp with time zone[] NOT NULL,
    horizon timestamp with time zone,
    query_digest text,
    reset_key text,
    library_seen timestamp with time zone NOT NULL,
    rows_deleted bigint NOT NULL,
    trusted timestamp with time zone[],
    table_format integer DEFAULT 2 NOT NULL,
    reset_spans timestamp with time zone[],
    reset_token uuid
);
CREATE TABLE z_bollhav.rw_orders_0c5ff04aee0122de (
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
    reload boolean DEFAULT false NOT NULL,
    owed_since timestamp with time zone,
    lock_key bigint,
    row_count bigint,
    seconds real
);
CREATE SEQUENCE z_bollhav.rw_orders_0c5ff04aee0122de_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.rw_orders_0c5ff04aee0122de_id_seq OWNED BY z_bollhav.rw_orders_0c5ff04aee0122de.id;
ALTER TABLE ONLY z_bollhav.cr_versions_c02b273a73f9c78c ALTER COLUMN id SET DEFAULT nextval('z_bollhav.cr_versions_c02b273a73f9c78c_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.errors ALTER COLUMN id SET DEFAULT nextval('z_bollhav.errors_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.mrts_sales_a38dba5f3e867c2e ALTER COLUMN id SET DEFAULT nextval('z_bollhav.mrts_sales_a38dba5f3e867c2e_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.mrts_shown_b1435a6f82d6ed0a ALTER COLUMN id SET DEFAULT nextval('z_bollhav.mrts_shown_b1435a6f82d6ed0a_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.mrts_total_557ade4ecc8ec341 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.mrts_total_557ade4ecc8ec341_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.rw_orders_0c5ff04aee0122de ALTER COLUMN id SET DEFAULT nextval('z_bollhav.rw_orders_0c5ff04aee0122de_id_seq'::regclass);
INSERT INTO core.versions VALUES (1, '2024-01-01 01:00:00+00', 10, '2024-01-01 01:00:00+00', NULL);
INSERT INTO core.versions VALUES (2, '2024-01-02 01:00:00+00', 20, '2024-01-02 01:00:00+00', NULL);
INSERT INTO core.versions VALUES (3, '2024-01-03 01:00:00+00', 30, '2024-01-03 01:00:00+00', NULL);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433154212, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798913433154155, 0);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166950, 0, 'defined', -62104060800000000, 253339228800000000, '2232339f0ac9fdde7b8cd2def811ecfc', 0, -62104060800000000, 0);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166951, 0, 'landed', 1704067200000000, 1704153600000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433166950, 1704326400000000, 1);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166951, 1, 'changed', 1704067200000000, 1704153600000000, 'e4a6a0577479b2b4', 0, -62104060800000000, 0);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166952, 0, 'landed', 1704153600000000, 1704240000000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433166950, 1704326400000000, 1);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166952, 1, 'changed', 1704153600000000, 1704240000000000, 'e4a6a0577479b2b4', 0, -62104060800000000, 0);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166953, 0, 'landed', 1704240000000000, 1704326400000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433166950, 1704326400000000, 1);
INSERT INTO core.z_bollhav_ledger VALUES ('32b27f47a510eeaf', 1798913433166953, 1, 'changed', 1704240000000000, 1704326400000000, 'e4a6a0577479b2b4', 0, -62104060800000000, 0);
INSERT INTO core.z_bollhav_models VALUES ('32b27f47a510eeaf', '{"name": "core.versions", "suffix": null, "description": {"upstream": [], "sources": [], "model_type": "TABLE", "temporality": "temporal", "fixed_intervals": true, "metadata": {"catalog": null, "schema": "core", "table": "versions", "database": "POSTGRES", "connection": "TARGET_DSN", "tz": "UTC", "refresh": null, "late_after_seconds": null, "settle_seconds": 0.0, "curfew": null, "ddl": "550004374e2d917a", "partition_on": "placed_at", "description": null, "people": null, "tags": ["all", "core", "core.versions", "versions"], "write_mode": "HISTORY", "repeatable": true, "follow_upstream": null, "columns": [{"name": "id", "type": "INTEGER", "nullable": false, "primary_key": true, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}, {"name": "placed_at", "type": "TIMESTAMPTZ", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}, {"name": "amount", "type": "INTEGER", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}], "contract": {"begin": "2024-01-01T00:00:00+00:00", "end": null}, "ungated": [], "ungated_in_production": [], "first_window": "2024-01-01T00:00:00+00:00", "last_window": null, "batching": {"chunk": "@daily", "tz": "UTC", "window": null, "lookback": null, "size": 20000, "fixed_intervals": true}, "upstreams": [], "snapshot": false}}, "fingerprint": {"query": "\n\n\n\n\n\nSELECT id, placed_at, amount FROM shop.orders WHERE placed_at >= {{ since }} AND placed_at < {{ until }}", "columns": {"id": "INTEGER", "placed_at": "TIMESTAMPTZ", "amount": "INTEGER"}, "content": null, "code": null, "from_production": [], "has_found_columns": true}, "earlier": [], "since": "2027-01-02T18:10:33.389852+00:00"}');
INSERT INTO marts.sales VALUES ('2024-01-01', 10);
INSERT INTO marts.sales VALUES ('2024-01-02', 20);
INSERT INTO marts.sales VALUES ('2024-01-03', 30);
INSERT INTO marts.total VALUES (60);
INSERT INTO marts.z_bollhav_ledger VALUES ('edef4f895e9a0191', 1798913433868661, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798913433868610, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('edef4f895e9a0191', 1798913433896191, 0, 'defined', -62104060800000000, 253339228800000000, '961c4eb28e4f3dec148bb2c5a4d1ba02', 0, -62104060800000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('edef4f895e9a0191', 1798913433918686, 0, 'followed', -62104060800000000, 253339228800000000, '0c5ff04aee0122de', 1798913433750850, 253339228800000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('edef4f895e9a0191', 1798913433918687, 0, 'landed', 1704067200000000, 1704153600000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433918686, 1704326400000000, 1);
INSERT INTO marts.z_bollhav_ledger VALUES ('edef4f895e9a0191', 1798913433918688, 0, 'landed', 1704153600000000, 1704240000000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433918686, 1704326400000000, 1);
INSERT INTO marts.z_bollhav_ledger VALUES ('edef4f895e9a0191', 1798913433918689, 0, 'landed', 1704240000000000, 1704326400000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433918686, 1704326400000000, 1);
INSERT INTO marts.z_bollhav_ledger VALUES ('e85263db2ca2917c', 1798913434071174, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, -62104060800000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('e85263db2ca2917c', 1798913434075189, 0, 'defined', -62104060800000000, 253339228800000000, '15c20c3d407c0edf2fed049ff4402475', 0, -62104060800000000, 1798913433896191);
INSERT INTO marts.z_bollhav_ledger VALUES ('e85263db2ca2917c', 1798913434075190, 0, 'landed', -62104060800000000, 253339228800000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913434075189, 1704326400000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('f86ded1697907e7b', 1798913434198296, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798913434198217, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('f86ded1697907e7b', 1798913434210228, 0, 'defined', -62104060800000000, 253339228800000000, 'b5aa4db6a6a4e1442e381494f7020c18', 0, -62104060800000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('f86ded1697907e7b', 1798913434219678, 0, 'followed', -62104060800000000, 253339228800000000, 'a38dba5f3e867c2e', 1798913433918689, 1704326400000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('f86ded1697907e7b', 1798913434219678, 1, 'asked', -62104060800000000, 253339228800000000, '019ec89ab4544ccf81f8dbe03217f23a', 0, -62104060800000000, 0);
INSERT INTO marts.z_bollhav_ledger VALUES ('f86ded1697907e7b', 1798913434219679, 0, 'landed', -62104060800000000, 253339228800000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913434219678, 1704326400000000, 1);
INSERT INTO marts.z_bollhav_models VALUES ('edef4f895e9a0191', '{"name": "marts.sales", "suffix": null, "description": {"upstream": [], "sources": [{"name": "raw.orders", "kind": "model"}], "model_type": "TABLE", "temporality": "temporal", "fixed_intervals": true, "metadata": {"catalog": null, "schema": "marts", "table": "sales", "database": "POSTGRES", "connection": "TARGET_DSN", "tz": "UTC", "refresh": null, "late_after_seconds": null, "settle_seconds": 0.0, "curfew": null, "ddl": "550004374e2d917a", "partition_on": "day", "description": null, "people": null, "tags": ["all", "marts", "marts.sales", "sales"], "write_mode": "RECREATE_PARTITION", "repeatable": true, "follow_upstream": null, "columns": [{"name": "day", "type": "DATE", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}, {"name": "amount", "type": "INTEGER", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}], "contract": {"begin": "2024-01-01T00:00:00+00:00", "end": null}, "ungated": ["raw.orders"], "ungated_in_production": [], "first_window": "2024-01-01T00:00:00+00:00", "last_window": null, "batching": {"chunk": "@daily", "tz": "UTC", "window": null, "lookback": null, "size": 20000, "fixed_intervals": true}, "upstreams": [], "snapshot": false}}, "fingerprint": {"query": "\n\n\n\nSELECT placed_at::date AS day, sum(amount)::int AS amount FROM {{ ref(''raw.orders'') }}\nWHERE placed_at >= {{ since }} AND placed_at < {{ until }} GROUP BY 1", "columns": {"day": "DATE", "amount": "INTEGER"}, "content": null, "code": null, "from_production": [], "has_found_columns": true}, "earlier": [], "since": "2027-01-02T18:10:33.909980+00:00"}');
INSERT INTO marts.z_bollhav_models VALUES ('e85263db2ca2917c', '{"name": "marts.shown", "suffix": null, "description": {"upstream": [], "sources": [{"name": "marts.sales", "kind": "model"}], "model_type": "VIEW", "temporality": "temporal", "fixed_intervals": true, "metadata": {"catalog": null, "schema": "marts", "table": "shown", "database": null, "connection": "TARGET_DSN", "tz": "UTC", "refresh": null, "late_after_seconds": null, "settle_seconds": null, "curfew": null, "ddl": "550004374e2d917a", "partition_on": null, "description": null, "people": null, "tags": ["all", "marts", "marts.shown", "shown"], "write_mode": "APPEND", "repeatable": true, "follow_upstream": false, "columns": [], "contract": {"begin": null, "end": null}, "ungated": ["marts.sales"], "ungated_in_production": [], "first_window": null, "last_window": null, "batching": null, "upstreams": [], "snapshot": false}}, "fingerprint": {"query": " SELECT * FROM {{ ref(''marts.sales'') }}", "columns": {}, "content": null, "code": null, "from_production": [], "has_found_columns": false}, "earlier": [], "since": "2027-01-02T18:10:34.075857+00:00"}');
INSERT INTO marts.z_bollhav_models VALUES ('f86ded1697907e7b', '{"name": "marts.total", "suffix": null, "description": {"upstream": [], "sources": [{"name": "marts.shown", "kind": "model"}], "model_type": "TABLE", "temporality": "temporal", "fixed_intervals": true, "metadata": {"catalog": null, "schema": "marts", "table": "total", "database": "POSTGRES", "connection": "TARGET_DSN", "tz": "UTC", "refresh": null, "late_after_seconds": null, "settle_seconds": null, "curfew": null, "ddl": "550004374e2d917a", "partition_on": null, "description": null, "people": null, "tags": ["all", "marts", "marts.total", "total"], "write_mode": "APPEND", "repeatable": true, "follow_upstream": null, "columns": [{"name": "amount", "type": "INTEGER", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}], "contract": {"begin": null, "end": null}, "ungated": ["marts.shown"], "ungated_in_production": [], "first_window": null, "last_window": null, "batching": null, "upstreams": [], "snapshot": false}}, "fingerprint": {"query": " SELECT sum(amount)::int AS amount FROM {{ ref(''marts.shown'') }}", "columns": {"amount": "INTEGER"}, "content": null, "code": null, "from_production": [], "has_found_columns": true}, "earlier": [], "since": "2027-01-02T18:10:34.211344+00:00"}');
INSERT INTO raw.orders VALUES (2, '2024-01-02 01:00:00+00', 20, '2024-01-02 01:00:00+00');
INSERT INTO raw.orders VALUES (3, '2024-01-03 01:00:00+00', 30, '2024-01-03 01:00:00+00');
INSERT INTO raw.orders VALUES (1, '2024-01-01 01:00:00+00', 11, '2024-01-04 05:00:00+00');
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433715091, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798913433715030, 0);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750849, 0, 'defined', -62104060800000000, 253339228800000000, '866d90b06701539daee44cd360a5563a', 0, -62104060800000000, 0);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750850, 0, 'landed', 1704067200000000, 1704326400000000, '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', 1798913433750849, 1704326400000000, 3);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750850, 1, 'followed', -62104060800000000, 253339228800000000, 'compared', -62104060800000000, 1704326400000000, 0);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750850, 2, 'changed', 1704067200000000, 1704326400000000, 'e4a6a0577479b2b4', 0, -62104060800000000, 0);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750851, 0, 'landed', 1704326400000000, 1704412800000000, '049ea31a-a0f9-4d8e-831f-7c39268ccb4e', 1798913433750850, 1704412800000000, 1);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750851, 1, 'changed', 1704070800000000, 1704070801000000, '066585f16ec28df7', 0, -62104060800000000, 0);
INSERT INTO raw.z_bollhav_ledger VALUES ('d5acebe867b47f4d', 1798913433750851, 2, 'changed', 1704070800000000, 1704070801000000, 'f93dcbce12cb60bb', 0, -62104060800000000, 0);
INSERT INTO raw.z_bollhav_models VALUES ('d5acebe867b47f4d', '{"name": "raw.orders", "suffix": null, "description": {"upstream": [], "sources": [{"name": "shop.orders", "kind": "model"}], "model_type": "TABLE", "temporality": "temporal", "fixed_intervals": true, "metadata": {"catalog": null, "schema": "raw", "table": "orders", "database": "POSTGRES", "connection": "TARGET_DSN", "tz": "UTC", "refresh": null, "late_after_seconds": null, "settle_seconds": 0.0, "curfew": null, "ddl": "550004374e2d917a", "partition_on": null, "description": null, "people": null, "tags": ["all", "orders", "raw", "raw.orders"], "write_mode": "UPSERT_NO_DELETE", "repeatable": true, "follow_upstream": null, "columns": [{"name": "id", "type": "INTEGER", "nullable": false, "primary_key": true, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}, {"name": "placed_at", "type": "TIMESTAMPTZ", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}, {"name": "amount", "type": "INTEGER", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}, {"name": "changed_at", "type": "TIMESTAMPTZ", "nullable": true, "primary_key": false, "unique": false, "sensitive": false, "description": null, "length": null, "precision": null, "scale": null, "renamed_from": null}], "contract": {"begin": "2024-01-01T00:00:00+00:00", "end": null}, "ungated": ["shop.orders"], "ungated_in_production": [], "first_window": "2024-01-01T00:00:00+00:00", "last_window": null, "batching": {"chunk": "@daily", "tz": "UTC", "window": null, "lookback": null, "size": 20000, "fixed_intervals": true}, "upstreams": [], "snapshot": false}}, "fingerprint": {"query": null, "columns": {"id": "INTEGER", "placed_at": "TIMESTAMPTZ", "amount": "INTEGER", "changed_at": "TIMESTAMPTZ"}, "content": "2e41e182aec9270c", "code": null, "from_production": [], "has_found_columns": true}, "earlier": [], "since": "2027-01-02T18:10:33.751531+00:00"}');
INSERT INTO shop.orders VALUES (2, '2024-01-02 01:00:00+00', 20, '2024-01-02 01:00:00+00');
INSERT INTO shop.orders VALUES (3, '2024-01-03 01:00:00+00', 30, '2024-01-03 01:00:00+00');
INSERT INTO shop.orders VALUES (1, '2024-01-01 01:00:00+00', 11, '2024-01-04 05:00:00+00');
INSERT INTO z_bollhav.cr_versions_c02b273a73f9c78c VALUES (1, 'core.versions', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:33.606679+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:33.583024+00', false, '2027-01-02 18:10:33.48587+00', NULL, 1, 0.023655);
INSERT INTO z_bollhav.cr_versions_c02b273a73f9c78c VALUES (2, 'core.versions', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:33.629088+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:33.614987+00', false, '2027-01-02 18:10:33.48587+00', NULL, 1, 0.014101);
INSERT INTO z_bollhav.cr_versions_c02b273a73f9c78c VALUES (3, 'core.versions', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:33.652777+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:33.636936+00', false, '2027-01-02 18:10:33.48587+00', NULL, 1, 0.015841);
INSERT INTO z_bollhav.format VALUES (3);
INSERT INTO z_bollhav.last_runs VALUES ('core.versions', '2027-01-02 18:10:33.116053+00', NULL, NULL, NULL, '{}', NULL);
INSERT INTO z_bollhav.last_runs VALUES ('marts.sales', '2027-01-02 18:10:33.836814+00', NULL, NULL, NULL, '{}', NULL);
INSERT INTO z_bollhav.last_runs VALUES ('marts.shown', '2027-01-02 18:10:34.057337+00', NULL, NULL, NULL, '{}', NULL);
INSERT INTO z_bollhav.last_runs VALUES ('marts.total', '2027-01-02 18:10:34.177099+00', NULL, NULL, NULL, '{}', NULL);
INSERT INTO z_bollhav.last_runs VALUES ('raw.orders', '2027-01-02 18:10:34.413042+00', NULL, NULL, NULL, '{}', NULL);
INSERT INTO z_bollhav.library VALUES ('core.versions', '{}', '[]', 'TABLE', 'z_bollhav', 'cr_versions_c02b273a73f9c78c', 'temporal', true, '{"tz": "UTC", "ddl": "550004374e2d917a", "tags": ["all", "core", "core.versions", "versions"], "table": "versions", "curfew": null, "people": null, "schema": "core", "catalog": null, "columns": [{"name": "id", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "description": null, "primary_key": true, "renamed_from": null}, {"name": "placed_at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}, {"name": "amount", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}], "refresh": null, "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "connection": "TARGET_DSN", "repeatable": true, "write_mode": "HISTORY", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "partition_on": "placed_at", "settle_seconds": 0.0, "follow_upstream": null, "late_after_seconds": null, "ungated_in_production": []}', '2027-01-02 18:10:33.48587+00');
INSERT INTO z_bollhav.library VALUES ('raw.orders', '{}', '[{"kind": "model", "name": "shop.orders"}]', 'TABLE', 'z_bollhav', 'rw_orders_0c5ff04aee0122de', 'temporal', true, '{"tz": "UTC", "ddl": "550004374e2d917a", "tags": ["all", "orders", "raw", "raw.orders"], "table": "orders", "curfew": null, "people": null, "schema": "raw", "catalog": null, "columns": [{"name": "id", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "description": null, "primary_key": true, "renamed_from": null}, {"name": "placed_at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}, {"name": "amount", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}, {"name": "changed_at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}], "refresh": null, "ungated": ["shop.orders"], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "connection": "TARGET_DSN", "repeatable": true, "write_mode": "UPSERT_NO_DELETE", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "partition_on": null, "settle_seconds": 0.0, "follow_upstream": null, "late_after_seconds": null, "ungated_in_production": []}', '2027-01-02 18:10:33.757579+00');
INSERT INTO z_bollhav.library VALUES ('marts.sales', '{}', '[{"kind": "model", "name": "raw.orders"}]', 'TABLE', 'z_bollhav', 'mrts_sales_a38dba5f3e867c2e', 'temporal', true, '{"tz": "UTC", "ddl": "550004374e2d917a", "tags": ["all", "marts", "marts.sales", "sales"], "table": "sales", "curfew": null, "people": null, "schema": "marts", "catalog": null, "columns": [{"name": "day", "type": "DATE", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}, {"name": "amount", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}], "refresh": null, "ungated": ["raw.orders"], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "connection": "TARGET_DSN", "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "partition_on": "day", "settle_seconds": 0.0, "follow_upstream": null, "late_after_seconds": null, "ungated_in_production": []}', '2027-01-02 18:10:33.92184+00');
INSERT INTO z_bollhav.library VALUES ('marts.shown', '{}', '[{"kind": "model", "name": "marts.sales"}]', 'VIEW', 'z_bollhav', 'mrts_shown_b1435a6f82d6ed0a', 'temporal', true, '{"tz": "UTC", "ddl": "550004374e2d917a", "tags": ["all", "marts", "marts.shown", "shown"], "table": "shown", "curfew": null, "people": null, "schema": "marts", "catalog": null, "columns": [], "refresh": null, "ungated": ["marts.sales"], "batching": null, "contract": {"end": null, "begin": null}, "database": null, "snapshot": false, "upstreams": [], "connection": "TARGET_DSN", "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": null, "partition_on": null, "settle_seconds": null, "follow_upstream": false, "late_after_seconds": null, "ungated_in_production": []}', '2027-01-02 18:10:34.082067+00');
INSERT INTO z_bollhav.library VALUES ('marts.total', '{}', '[{"kind": "model", "name": "marts.shown"}]', 'TABLE', 'z_bollhav', 'mrts_total_557ade4ecc8ec341', 'temporal', true, '{"tz": "UTC", "ddl": "550004374e2d917a", "tags": ["all", "marts", "marts.total", "total"], "table": "total", "curfew": null, "people": null, "schema": "marts", "catalog": null, "columns": [{"name": "amount", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "description": null, "primary_key": false, "renamed_from": null}], "refresh": null, "ungated": ["marts.shown"], "batching": null, "contract": {"end": null, "begin": null}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "connection": "TARGET_DSN", "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": null, "partition_on": null, "settle_seconds": null, "follow_upstream": null, "late_after_seconds": null, "ungated_in_production": []}', '2027-01-02 18:10:34.223889+00');
INSERT INTO z_bollhav.mrts_sales_a38dba5f3e867c2e VALUES (1, 'marts.sales', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:34.020035+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:34.011905+00', false, '2027-01-02 18:10:33.92184+00', NULL, 1, 0.00813);
INSERT INTO z_bollhav.mrts_sales_a38dba5f3e867c2e VALUES (2, 'marts.sales', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:34.037167+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:34.030961+00', false, '2027-01-02 18:10:33.92184+00', NULL, 1, 0.006206);
INSERT INTO z_bollhav.mrts_sales_a38dba5f3e867c2e VALUES (3, 'marts.sales', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:34.051074+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:34.045228+00', false, '2027-01-02 18:10:33.92184+00', NULL, 1, 0.005846);
INSERT INTO z_bollhav.mrts_shown_b1435a6f82d6ed0a VALUES (1, 'marts.shown', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', NULL, NULL, 'applied', NULL, '2027-01-02 18:10:34.168635+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:34.153758+00', false, '2027-01-02 18:10:34.082067+00', NULL, 0, 0.014878);
INSERT INTO z_bollhav.mrts_total_557ade4ecc8ec341 VALUES (1, 'marts.total', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', NULL, NULL, 'applied', NULL, '2027-01-02 18:10:34.30317+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:34.300185+00', false, '2027-01-02 18:10:34.223889+00', NULL, 1, 0.002985);
INSERT INTO z_bollhav.progress VALUES ('core.versions', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 18:10:33.48587+00', 0, '{}', 3, NULL, NULL);
INSERT INTO z_bollhav.progress VALUES ('marts.sales', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 18:10:33.92184+00', 0, '{}', 3, NULL, NULL);
INSERT INTO z_bollhav.progress VALUES ('marts.shown', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, '33cf3b9f2c656540', NULL, '2027-01-02 18:10:34.082067+00', 0, '{}', 3, NULL, NULL);
INSERT INTO z_bollhav.progress VALUES ('marts.total', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 18:10:34.223889+00', 0, '{}', 3, NULL, NULL);
INSERT INTO z_bollhav.progress VALUES ('raw.orders', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-05 00:00:00+00"}', '2024-01-05 00:00:00+00', NULL, NULL, '2027-01-02 18:10:33.757579+00', 0, '{}', 3, NULL, NULL);
INSERT INTO z_bollhav.rw_orders_0c5ff04aee0122de VALUES (1, 'raw.orders', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:33.827166+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:33.812174+00', false, '2027-01-02 18:10:33.757579+00', NULL, 0, 0.0049973335);
INSERT INTO z_bollhav.rw_orders_0c5ff04aee0122de VALUES (2, 'raw.orders', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:33.82727+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:33.812174+00', false, '2027-01-02 18:10:33.757579+00', NULL, 0, 0.005032);
INSERT INTO z_bollhav.rw_orders_0c5ff04aee0122de VALUES (3, 'raw.orders', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:33.827287+00', 'temporal', '3b78e999-5db9-4b73-b5f6-7b4f155ff65d', '2027-01-02 18:10:33.812174+00', false, '2027-01-02 18:10:33.757579+00', NULL, 3, 0.0050376668);
INSERT INTO z_bollhav.rw_orders_0c5ff04aee0122de VALUES (4, 'raw.orders', '049ea31a-a0f9-4d8e-831f-7c39268ccb4e', '2024-01-04 00:00:00+00', '2024-01-05 00:00:00+00', 'applied', NULL, '2027-01-02 18:10:34.472386+00', 'temporal', '049ea31a-a0f9-4d8e-831f-7c39268ccb4e', '2027-01-02 18:10:34.464581+00', false, '2027-01-02 18:10:34.433847+00', NULL, 1, 0.007805);
SELECT pg_catalog.setval('z_bollhav.cr_versions_c02b273a73f9c78c_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.errors_id_seq', 1, false);
SELECT pg_catalog.setval('z_bollhav.mrts_sales_a38dba5f3e867c2e_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.mrts_shown_b1435a6f82d6ed0a_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.mrts_total_557ade4ecc8ec341_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.rw_orders_0c5ff04aee0122de_id_seq', 4, true);
ALTER TABLE ONLY core.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (id, valid_from);
ALTER TABLE ONLY core.z_bollhav_ledger
    ADD CONSTRAINT z_bollhav_ledger_pkey PRIMARY KEY (target, number, kind, place);
ALTER TABLE ONLY core.z_bollhav_models
    ADD CONSTRAINT z_bollhav_models_pkey PRIMARY KEY (target);
ALTER TABLE ONLY marts.z_bollhav_ledger
    ADD CONSTRAINT z_bollhav_ledger_pkey PRIMARY KEY (target, number, kind, place);
ALTER TABLE ONLY marts.z_bollhav_models
    ADD CONSTRAINT z_bollhav_models_pkey PRIMARY KEY (target);
ALTER TABLE ONLY raw.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY raw.z_bollhav_ledger
    ADD CONSTRAINT z_bollhav_ledger_pkey PRIMARY KEY (target, number, kind, place);
ALTER TABLE ONLY raw.z_bollhav_models
    ADD CONSTRAINT z_bollhav_models_pkey PRIMARY KEY (target);
ALTER TABLE ONLY shop.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.cr_versions_c02b273a73f9c78c
    ADD CONSTRAINT cr_versions_c02b273a73f9c78c_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.cr_versions_c02b273a73f9c78c
    ADD CONSTRAINT cr_versions_c02b273a73f9c78c_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.errors
    ADD CONSTRAINT errors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY z_bollhav.last_runs
    ADD CONSTRAINT last_runs_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav.mrts_sales_a38dba5f3e867c2e
    ADD CONSTRAINT mrts_sales_a38dba5f3e867c2e_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.mrts_sales_a38dba5f3e867c2e
    ADD CONSTRAINT mrts_sales_a38dba5f3e867c2e_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.mrts_shown_b1435a6f82d6ed0a
    ADD CONSTRAINT mrts_shown_b1435a6f82d6ed0a_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.mrts_shown_b1435a6f82d6ed0a
    ADD CONSTRAINT mrts_shown_b1435a6f82d6ed0a_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.mrts_total_557ade4ecc8ec341
    ADD CONSTRAINT mrts_total_557ade4ecc8ec341_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.mrts_total_557ade4ecc8ec341
    ADD CONSTRAINT mrts_total_557ade4ecc8ec341_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (channel, full_name);
ALTER TABLE ONLY z_bollhav.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav.rw_orders_0c5ff04aee0122de
    ADD CONSTRAINT rw_orders_0c5ff04aee0122de_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.rw_orders_0c5ff04aee0122de
    ADD CONSTRAINT rw_orders_0c5ff04aee0122de_since_until_key UNIQUE (since, until);
CREATE INDEX sales_window_9a766907 ON marts.sales USING btree (day);
CREATE INDEX orders_window_4cb03eda ON raw.orders USING btree (placed_at);
CREATE INDEX "0c5ff04aee0122de_applied_idx" ON z_bollhav.rw_orders_0c5ff04aee0122de USING btree (applied_at) WHERE (status = 'applied'::text);
CREATE UNIQUE INDEX "0c5ff04aee0122de_oneshot_idx" ON z_bollhav.rw_orders_0c5ff04aee0122de USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "0c5ff04aee0122de_reload_idx" ON z_bollhav.rw_orders_0c5ff04aee0122de USING btree (until) WHERE reload;
CREATE INDEX "0c5ff04aee0122de_status_until_idx" ON z_bollhav.rw_orders_0c5ff04aee0122de USING btree (status, until);
CREATE INDEX "557ade4ecc8ec341_applied_idx" ON z_bollhav.mrts_total_557ade4ecc8ec341 USING btree (applied_at) WHERE (status = 'applied'::text);
CREATE UNIQUE INDEX "557ade4ecc8ec341_oneshot_idx" ON z_bollhav.mrts_total_557ade4ecc8ec341 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "557ade4ecc8ec341_reload_idx" ON z_bollhav.mrts_total_557ade4ecc8ec341 USING btree (until) WHERE reload;
CREATE INDEX "557ade4ecc8ec341_status_until_idx" ON z_bollhav.mrts_total_557ade4ecc8ec341 USING btree (status, until);
CREATE INDEX a38dba5f3e867c2e_applied_idx ON z_bollhav.mrts_sales_a38dba5f3e867c2e USING btree (applied_at) WHERE (status = 'applied'::text);
CREATE UNIQUE INDEX a38dba5f3e867c2e_oneshot_idx ON z_bollhav.mrts_sales_a38dba5f3e867c2e USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX a38dba5f3e867c2e_reload_idx ON z_bollhav.mrts_sales_a38dba5f3e867c2e USING btree (until) WHERE reload;
CREATE INDEX a38dba5f3e867c2e_status_until_idx ON z_bollhav.mrts_sales_a38dba5f3e867c2e USING btree (status, until);
CREATE INDEX b1435a6f82d6ed0a_applied_idx ON z_bollhav.mrts_shown_b1435a6f82d6ed0a USING btree (applied_at) WHERE (status = 'applied'::text);
CREATE UNIQUE INDEX b1435a6f82d6ed0a_oneshot_idx ON z_bollhav.mrts_shown_b1435a6f82d6ed0a USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX b1435a6f82d6ed0a_reload_idx ON z_bollhav.mrts_shown_b1435a6f82d6ed0a USING btree (until) WHERE reload;
CREATE INDEX b1435a6f82d6ed0a_status_until_idx ON z_bollhav.mrts_shown_b1435a6f82d6ed0a USING btree (status, until);
CREATE INDEX c02b273a73f9c78c_applied_idx ON z_bollhav.cr_versions_c02b273a73f9c78c USING btree (applied_at) WHERE (status = 'applied'::text);
CREATE UNIQUE INDEX c02b273a73f9c78c_oneshot_idx ON z_bollhav.cr_versions_c02b273a73f9c78c USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX c02b273a73f9c78c_reload_idx ON z_bollhav.cr_versions_c02b273a73f9c78c USING btree (until) WHERE reload;
CREATE INDEX c02b273a73f9c78c_status_until_idx ON z_bollhav.cr_versions_c02b273a73f9c78c USING btree (status, until);
CREATE INDEX errors_created_at_idx ON z_bollhav.errors USING btree (created_at DESC);
CREATE INDEX errors_full_name_idx ON z_bollhav.errors USING btree (full_name);
