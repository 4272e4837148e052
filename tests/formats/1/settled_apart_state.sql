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
CREATE TABLE z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c (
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
CREATE SEQUENCE z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c_id_seq OWNED BY z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c.id;
CREATE TABLE z_bollhav.dw_s_dimension_53f2d359c86cc0f5 (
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
CREATE SEQUENCE z_bollhav.dw_s_dimension_53f2d359c86cc0f5_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_dimension_53f2d359c86cc0f5_id_seq OWNED BY z_bollhav.dw_s_dimension_53f2d359c86cc0f5.id;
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
CREATE TABLE z_bollhav.dw_s_log_ecdcb1f51a351138 (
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
CREATE SEQUENCE z_bollhav.dw_s_log_ecdcb1f51a351138_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_log_ecdcb1f51a351138_id_seq OWNED BY z_bollhav.dw_s_log_ecdcb1f51a351138.id;
CREATE TABLE z_bollhav.dw_s_mart_db032cc105047cba (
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
CREATE SEQUENCE z_bollhav.dw_s_mart_db032cc105047cba_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_mart_db032cc105047cba_id_seq OWNED BY z_bollhav.dw_s_mart_db032cc105047cba.id;
CREATE TABLE z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 (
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
CREATE SEQUENCE z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84_id_seq OWNED BY z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84.id;
CREATE TABLE z_bollhav.dw_s_ungated_1b4064b715115f18 (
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
CREATE SEQUENCE z_bollhav.dw_s_ungated_1b4064b715115f18_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_ungated_1b4064b715115f18_id_seq OWNED BY z_bollhav.dw_s_ungated_1b4064b715115f18.id;
CREATE TABLE z_bollhav.dw_s_upserts_ab1562c9736d7c37 (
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
CREATE SEQUENCE z_bollhav.dw_s_upserts_ab1562c9736d7c37_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_upserts_ab1562c9736d7c37_id_seq OWNED BY z_bollhav.dw_s_upserts_ab1562c9736d7c37.id;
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
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_dimension_53f2d359c86cc0f5 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_dimension_53f2d359c86cc0f5_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_gated_b04ad0740ae92bd3 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_gated_b04ad0740ae92bd3_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_late_60764e9057476446 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_late_60764e9057476446_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_log_ecdcb1f51a351138 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_log_ecdcb1f51a351138_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_mart_db032cc105047cba ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_mart_db032cc105047cba_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_ungated_1b4064b715115f18 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_ungated_1b4064b715115f18_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_upserts_ab1562c9736d7c37 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_upserts_ab1562c9736d7c37_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_view_e780d488da910da4 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_view_e780d488da910da4_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.errors ALTER COLUMN id SET DEFAULT nextval('z_bollhav.errors_id_seq'::regclass);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (1, 'dw.s.appends', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.768933+00', 'temporal', NULL, '2027-01-02 14:27:57.765917+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (2, 'dw.s.appends', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.771475+00', 'temporal', NULL, '2027-01-02 14:27:57.769472+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (3, 'dw.s.appends', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.081711+00', 'temporal', NULL, '2027-01-02 14:27:58.078257+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES (1, 'dw.s.arrivals', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.792941+00', 'temporal', NULL, '2027-01-02 14:27:57.790544+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES (2, 'dw.s.arrivals', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.795394+00', 'temporal', NULL, '2027-01-02 14:27:57.793434+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES (3, 'dw.s.arrivals', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.099835+00', 'temporal', NULL, '2027-01-02 14:27:58.097529+00', false);
INSERT INTO z_bollhav.dw_s_dimension_53f2d359c86cc0f5 VALUES (1, 'dw.s.dimension', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:58.113873+00', 'timeless', NULL, '2027-01-02 14:27:58.110724+00', true);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (1, 'dw.s.gated', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.013184+00', 'temporal', NULL, '2027-01-02 14:27:58.008895+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (2, 'dw.s.gated', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.017302+00', 'temporal', NULL, '2027-01-02 14:27:58.013977+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (3, 'dw.s.gated', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.192621+00', 'temporal', NULL, '2027-01-02 14:27:58.188621+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (1, 'dw.s.late', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.837131+00', 'temporal', NULL, '2027-01-02 14:27:57.833776+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (2, 'dw.s.late', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.126077+00', 'temporal', NULL, '2027-01-02 14:27:58.122957+00', true);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (3, 'dw.s.late', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.129019+00', 'temporal', NULL, '2027-01-02 14:27:58.126565+00', false);
INSERT INTO z_bollhav.dw_s_log_ecdcb1f51a351138 VALUES (1, 'dw.s.log', '433fdc7c-1c22-4e61-8f0a-649710760ede', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:57.866182+00', 'timeless', NULL, '2027-01-02 14:27:57.863579+00', false);
INSERT INTO z_bollhav.dw_s_mart_db032cc105047cba VALUES (1, 'dw.s.mart', '433fdc7c-1c22-4e61-8f0a-649710760ede', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:57.962442+00', 'temporal', NULL, '2027-01-02 14:27:57.959442+00', false);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES (1, 'dw.s.replaces', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.920205+00', 'temporal', NULL, '2027-01-02 14:27:57.916736+00', false);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES (2, 'dw.s.replaces', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.923225+00', 'temporal', NULL, '2027-01-02 14:27:57.920727+00', false);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES (3, 'dw.s.replaces', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.159438+00', 'temporal', NULL, '2027-01-02 14:27:58.156546+00', false);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES (1, 'dw.s.ungated', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.986486+00', 'temporal', NULL, '2027-01-02 14:27:57.984+00', false);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES (2, 'dw.s.ungated', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.989007+00', 'temporal', NULL, '2027-01-02 14:27:57.987035+00', false);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES (3, 'dw.s.ungated', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.176654+00', 'temporal', NULL, '2027-01-02 14:27:58.174353+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES (1, 'dw.s.upserts', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.887587+00', 'temporal', NULL, '2027-01-02 14:27:57.882529+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES (2, 'dw.s.upserts', '433fdc7c-1c22-4e61-8f0a-649710760ede', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.895331+00', 'temporal', NULL, '2027-01-02 14:27:57.888161+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES (3, 'dw.s.upserts', 'e522e3f7-a12e-4d3b-94a7-6cf790cd0b42', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.14584+00', 'temporal', NULL, '2027-01-02 14:27:58.141034+00', false);
INSERT INTO z_bollhav.dw_s_view_e780d488da910da4 VALUES (1, 'dw.s.view', '433fdc7c-1c22-4e61-8f0a-649710760ede', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:57.940918+00', 'temporal', NULL, '2027-01-02 14:27:57.938346+00', false);
INSERT INTO z_bollhav.format VALUES (1);
INSERT INTO z_bollhav.library VALUES ('dw.s.appends', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_appends_ec177feb0d10ccc0', 'temporal', true, '{"tags": ["all", "appends", "dw", "dw.s.appends", "s", "s.appends"], "table": "appends", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.745684+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.arrivals', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_arrivals_31ff2d3d9aeb692c', 'temporal', true, '{"tags": ["all", "arrivals", "dw", "dw.s.arrivals", "s", "s.arrivals"], "table": "arrivals", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.777049+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.dimension', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_dimension_53f2d359c86cc0f5', 'timeless', true, '{"tags": ["all", "dimension", "dw", "dw.s.dimension", "s", "s.dimension"], "table": "dimension", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:57.799856+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.late', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_late_60764e9057476446', 'temporal', true, '{"tags": ["all", "dw", "dw.s.late", "late", "s", "s.late"], "table": "late", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": 1, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.820259+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.log', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_log_ecdcb1f51a351138', 'timeless', true, '{"tags": ["all", "dw", "dw.s.log", "log", "s", "s.log"], "table": "log", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:57.844168+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.upserts', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_upserts_ab1562c9736d7c37', 'temporal', true, '{"tags": ["all", "dw", "dw.s.upserts", "s", "s.upserts", "upserts"], "table": "upserts", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "primary_key": true}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "UPSERT_NO_DELETE", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.868349+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.replaces', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_replaces_d1fc2ab6cbdc1b84', 'temporal', true, '{"tags": ["all", "dw", "dw.s.replaces", "replaces", "s", "s.replaces"], "table": "replaces", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.899895+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.view', '{dw.s.appends}', '[]', 'VIEW', 'z_bollhav', 'dw_s_view_e780d488da910da4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.view", "s", "s.view", "view"], "table": "view", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.appends", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:57.926219+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.mart', '{dw.s.upserts}', '[]', 'TABLE', 'z_bollhav', 'dw_s_mart_db032cc105047cba', 'temporal', true, '{"tags": ["all", "dw", "dw.s.mart", "mart", "s", "s.mart"], "table": "mart", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.upserts", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:57.944088+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.ungated', '{}', '[{"kind": "model", "name": "dw.s.replaces"}]', 'TABLE', 'z_bollhav', 'dw_s_ungated_1b4064b715115f18', 'temporal', true, '{"tags": ["all", "dw", "dw.s.ungated", "s", "s.ungated", "ungated"], "table": "ungated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": ["dw.s.replaces"], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.966029+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.gated', '{dw.s.view}', '[]', 'TABLE', 'z_bollhav', 'dw_s_gated_b04ad0740ae92bd3', 'temporal', true, '{"tags": ["all", "dw", "dw.s.gated", "gated", "s", "s.gated"], "table": "gated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.view", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:57.993428+00');
INSERT INTO z_bollhav.progress VALUES ('dw.s.log', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 14:27:57.844168+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.view', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, 'cde561483d31ac22', NULL, '2027-01-02 14:27:57.926219+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.mart', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 14:27:57.944088+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.appends', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.745684+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.arrivals', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.777049+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.dimension', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.799856+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.late', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.820259+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.upserts', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.868349+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.replaces', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.899895+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.ungated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.966029+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.gated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.993428+00', 0);
SELECT pg_catalog.setval('z_bollhav.dw_s_appends_ec177feb0d10ccc0_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_dimension_53f2d359c86cc0f5_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_gated_b04ad0740ae92bd3_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_late_60764e9057476446_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_log_ecdcb1f51a351138_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_mart_db032cc105047cba_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_ungated_1b4064b715115f18_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_upserts_ab1562c9736d7c37_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_view_e780d488da910da4_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.errors_id_seq', 1, false);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_appends_ec177feb0d10ccc0
    ADD CONSTRAINT dw_s_appends_ec177feb0d10ccc0_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c
    ADD CONSTRAINT dw_s_arrivals_31ff2d3d9aeb692c_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c
    ADD CONSTRAINT dw_s_arrivals_31ff2d3d9aeb692c_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_dimension_53f2d359c86cc0f5
    ADD CONSTRAINT dw_s_dimension_53f2d359c86cc0f5_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_dimension_53f2d359c86cc0f5
    ADD CONSTRAINT dw_s_dimension_53f2d359c86cc0f5_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_gated_b04ad0740ae92bd3
    ADD CONSTRAINT dw_s_gated_b04ad0740ae92bd3_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_gated_b04ad0740ae92bd3
    ADD CONSTRAINT dw_s_gated_b04ad0740ae92bd3_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_late_60764e9057476446
    ADD CONSTRAINT dw_s_late_60764e9057476446_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_late_60764e9057476446
    ADD CONSTRAINT dw_s_late_60764e9057476446_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_log_ecdcb1f51a351138
    ADD CONSTRAINT dw_s_log_ecdcb1f51a351138_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_log_ecdcb1f51a351138
    ADD CONSTRAINT dw_s_log_ecdcb1f51a351138_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_mart_db032cc105047cba
    ADD CONSTRAINT dw_s_mart_db032cc105047cba_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_mart_db032cc105047cba
    ADD CONSTRAINT dw_s_mart_db032cc105047cba_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84
    ADD CONSTRAINT dw_s_replaces_d1fc2ab6cbdc1b84_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84
    ADD CONSTRAINT dw_s_replaces_d1fc2ab6cbdc1b84_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_ungated_1b4064b715115f18
    ADD CONSTRAINT dw_s_ungated_1b4064b715115f18_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_ungated_1b4064b715115f18
    ADD CONSTRAINT dw_s_ungated_1b4064b715115f18_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_upserts_ab1562c9736d7c37
    ADD CONSTRAINT dw_s_upserts_ab1562c9736d7c37_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_upserts_ab1562c9736d7c37
    ADD CONSTRAINT dw_s_upserts_ab1562c9736d7c37_since_until_key UNIQUE (since, until);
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
CREATE UNIQUE INDEX "1b4064b715115f18_oneshot_idx" ON z_bollhav.dw_s_ungated_1b4064b715115f18 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "1b4064b715115f18_reload_idx" ON z_bollhav.dw_s_ungated_1b4064b715115f18 USING btree (until) WHERE reload;
CREATE INDEX "1b4064b715115f18_status_until_idx" ON z_bollhav.dw_s_ungated_1b4064b715115f18 USING btree (status, until);
CREATE UNIQUE INDEX "31ff2d3d9aeb692c_oneshot_idx" ON z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "31ff2d3d9aeb692c_reload_idx" ON z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c USING btree (until) WHERE reload;
CREATE INDEX "31ff2d3d9aeb692c_status_until_idx" ON z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c USING btree (status, until);
CREATE UNIQUE INDEX "53f2d359c86cc0f5_oneshot_idx" ON z_bollhav.dw_s_dimension_53f2d359c86cc0f5 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "53f2d359c86cc0f5_reload_idx" ON z_bollhav.dw_s_dimension_53f2d359c86cc0f5 USING btree (until) WHERE reload;
CREATE INDEX "53f2d359c86cc0f5_status_until_idx" ON z_bollhav.dw_s_dimension_53f2d359c86cc0f5 USING btree (status, until);
CREATE UNIQUE INDEX "60764e9057476446_oneshot_idx" ON z_bollhav.dw_s_late_60764e9057476446 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "60764e9057476446_reload_idx" ON z_bollhav.dw_s_late_60764e9057476446 USING btree (until) WHERE reload;
CREATE INDEX "60764e9057476446_status_until_idx" ON z_bollhav.dw_s_late_60764e9057476446 USING btree (status, until);
CREATE UNIQUE INDEX ab1562c9736d7c37_oneshot_idx ON z_bollhav.dw_s_upserts_ab1562c9736d7c37 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ab1562c9736d7c37_reload_idx ON z_bollhav.dw_s_upserts_ab1562c9736d7c37 USING btree (until) WHERE reload;
CREATE INDEX ab1562c9736d7c37_status_until_idx ON z_bollhav.dw_s_upserts_ab1562c9736d7c37 USING btree (status, until);
CREATE UNIQUE INDEX b04ad0740ae92bd3_oneshot_idx ON z_bollhav.dw_s_gated_b04ad0740ae92bd3 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX b04ad0740ae92bd3_reload_idx ON z_bollhav.dw_s_gated_b04ad0740ae92bd3 USING btree (until) WHERE reload;
CREATE INDEX b04ad0740ae92bd3_status_until_idx ON z_bollhav.dw_s_gated_b04ad0740ae92bd3 USING btree (status, until);
CREATE UNIQUE INDEX d1fc2ab6cbdc1b84_oneshot_idx ON z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX d1fc2ab6cbdc1b84_reload_idx ON z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 USING btree (until) WHERE reload;
CREATE INDEX d1fc2ab6cbdc1b84_status_until_idx ON z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 USING btree (status, until);
CREATE UNIQUE INDEX db032cc105047cba_oneshot_idx ON z_bollhav.dw_s_mart_db032cc105047cba USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX db032cc105047cba_reload_idx ON z_bollhav.dw_s_mart_db032cc105047cba USING btree (until) WHERE reload;
CREATE INDEX db032cc105047cba_status_until_idx ON z_bollhav.dw_s_mart_db032cc105047cba USING btree (status, until);
CREATE UNIQUE INDEX e780d488da910da4_oneshot_idx ON z_bollhav.dw_s_view_e780d488da910da4 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX e780d488da910da4_reload_idx ON z_bollhav.dw_s_view_e780d488da910da4 USING btree (until) WHERE reload;
CREATE INDEX e780d488da910da4_status_until_idx ON z_bollhav.dw_s_view_e780d488da910da4 USING btree (status, until);
CREATE UNIQUE INDEX ec177feb0d10ccc0_oneshot_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ec177feb0d10ccc0_reload_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (until) WHERE reload;
CREATE INDEX ec177feb0d10ccc0_status_until_idx ON z_bollhav.dw_s_appends_ec177feb0d10ccc0 USING btree (status, until);
CREATE UNIQUE INDEX ecdcb1f51a351138_oneshot_idx ON z_bollhav.dw_s_log_ecdcb1f51a351138 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ecdcb1f51a351138_reload_idx ON z_bollhav.dw_s_log_ecdcb1f51a351138 USING btree (until) WHERE reload;
CREATE INDEX ecdcb1f51a351138_status_until_idx ON z_bollhav.dw_s_log_ecdcb1f51a351138 USING btree (status, until);
CREATE INDEX errors_created_at_idx ON z_bollhav.errors USING btree (created_at DESC);
CREATE INDEX errors_full_name_idx ON z_bollhav.errors USING btree (full_name);
