CREATE SCHEMA s;
CREATE SCHEMA z_bollhav;
CREATE TABLE s.appends (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.arrivals (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.dimension (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.gated (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.late (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.log (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.mart (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.replaces (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.ungated (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.upserts (
    at timestamp with time zone NOT NULL,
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
INSERT INTO s.appends VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.appends VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.appends VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.arrivals VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.arrivals VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.arrivals VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.dimension VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.gated VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.gated VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.gated VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.late VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.late VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.late VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.log VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.mart VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.mart VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.replaces VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.replaces VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.replaces VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.ungated VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.ungated VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.ungated VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.upserts VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.upserts VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.upserts VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'applied', 1704067200000000, 1704326400000000, 1798900076111262);
INSERT INTO s.z_bollhav_receipts VALUES ('15ac0b695e1091dc', 'applied', 1704067200000000, 1704326400000000, 1798900076124577);
INSERT INTO s.z_bollhav_receipts VALUES ('d52cc95ca2e326e5', 'applied', 1704067200000000, 1704326400000000, 1798900076211031);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (1, 'dw.s.appends', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.562481+00', 'temporal', NULL, '2027-01-02 14:27:54.751659+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (2, 'dw.s.appends', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.566265+00', 'temporal', NULL, '2027-01-02 14:27:55.563312+00', false);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES (3, 'dw.s.appends', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.108686+00', 'temporal', NULL, '2027-01-02 14:27:56.104517+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES (1, 'dw.s.arrivals', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.619887+00', 'temporal', NULL, '2027-01-02 14:27:55.613843+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES (2, 'dw.s.arrivals', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.626507+00', 'temporal', NULL, '2027-01-02 14:27:55.620511+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES (3, 'dw.s.arrivals', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.122241+00', 'temporal', NULL, '2027-01-02 14:27:56.120052+00', false);
INSERT INTO z_bollhav.dw_s_dimension_53f2d359c86cc0f5 VALUES (1, 'dw.s.dimension', 'ede441be-fe76-47e8-9703-cbc66b9b1517', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:56.13649+00', 'timeless', NULL, '2027-01-02 14:27:56.13442+00', true);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (1, 'dw.s.gated', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.029537+00', 'temporal', NULL, '2027-01-02 14:27:56.022172+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (2, 'dw.s.gated', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.033076+00', 'temporal', NULL, '2027-01-02 14:27:56.030464+00', false);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES (3, 'dw.s.gated', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.226095+00', 'temporal', NULL, '2027-01-02 14:27:56.221616+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (1, 'dw.s.late', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.706879+00', 'temporal', NULL, '2027-01-02 14:27:55.698721+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (2, 'dw.s.late', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.147447+00', 'temporal', NULL, '2027-01-02 14:27:56.144958+00', true);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES (3, 'dw.s.late', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.150286+00', 'temporal', NULL, '2027-01-02 14:27:56.148059+00', false);
INSERT INTO z_bollhav.dw_s_log_ecdcb1f51a351138 VALUES (1, 'dw.s.log', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:55.754654+00', 'timeless', NULL, '2027-01-02 14:27:55.748357+00', false);
INSERT INTO z_bollhav.dw_s_mart_db032cc105047cba VALUES (1, 'dw.s.mart', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:55.954873+00', 'temporal', NULL, '2027-01-02 14:27:55.952713+00', false);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES (1, 'dw.s.replaces', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.897046+00', 'temporal', NULL, '2027-01-02 14:27:55.894115+00', false);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES (2, 'dw.s.replaces', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.899551+00', 'temporal', NULL, '2027-01-02 14:27:55.897676+00', false);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES (3, 'dw.s.replaces', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.179272+00', 'temporal', NULL, '2027-01-02 14:27:56.172406+00', false);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES (1, 'dw.s.ungated', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.982316+00', 'temporal', NULL, '2027-01-02 14:27:55.980487+00', false);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES (2, 'dw.s.ungated', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.984264+00', 'temporal', NULL, '2027-01-02 14:27:55.982876+00', false);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES (3, 'dw.s.ungated', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.209009+00', 'temporal', NULL, '2027-01-02 14:27:56.207292+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES (1, 'dw.s.upserts', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.85097+00', 'temporal', NULL, '2027-01-02 14:27:55.786312+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES (2, 'dw.s.upserts', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:55.859109+00', 'temporal', NULL, '2027-01-02 14:27:55.851691+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES (3, 'dw.s.upserts', 'ede441be-fe76-47e8-9703-cbc66b9b1517', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.163261+00', 'temporal', NULL, '2027-01-02 14:27:56.159223+00', false);
INSERT INTO z_bollhav.dw_s_view_e780d488da910da4 VALUES (1, 'dw.s.view', '2419e5f7-c57a-4d5b-aa82-a498c67e5280', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:55.923274+00', 'temporal', NULL, '2027-01-02 14:27:55.919234+00', false);
INSERT INTO z_bollhav.format VALUES (1);
INSERT INTO z_bollhav.library VALUES ('dw.s.appends', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_appends_ec177feb0d10ccc0', 'temporal', true, '{"tags": ["all", "appends", "dw", "dw.s.appends", "s", "s.appends"], "table": "appends", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:54.722153+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.arrivals', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_arrivals_31ff2d3d9aeb692c', 'temporal', true, '{"tags": ["all", "arrivals", "dw", "dw.s.arrivals", "s", "s.arrivals"], "table": "arrivals", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:55.586386+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.dimension', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_dimension_53f2d359c86cc0f5', 'timeless', true, '{"tags": ["all", "dimension", "dw", "dw.s.dimension", "s", "s.dimension"], "table": "dimension", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:55.636071+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.late', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_late_60764e9057476446', 'temporal', true, '{"tags": ["all", "dw", "dw.s.late", "late", "s", "s.late"], "table": "late", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": 1, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:55.668642+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.log', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_log_ecdcb1f51a351138', 'timeless', true, '{"tags": ["all", "dw", "dw.s.log", "log", "s", "s.log"], "table": "log", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:55.716911+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.upserts', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_upserts_ab1562c9736d7c37', 'temporal', true, '{"tags": ["all", "dw", "dw.s.upserts", "s", "s.upserts", "upserts"], "table": "upserts", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "primary_key": true}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "UPSERT_NO_DELETE", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:55.756661+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.replaces', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_replaces_d1fc2ab6cbdc1b84', 'temporal', true, '{"tags": ["all", "dw", "dw.s.replaces", "replaces", "s", "s.replaces"], "table": "replaces", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:55.866025+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.view', '{dw.s.appends}', '[]', 'VIEW', 'z_bollhav', 'dw_s_view_e780d488da910da4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.view", "s", "s.view", "view"], "table": "view", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.appends", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:55.901677+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.mart', '{dw.s.upserts}', '[]', 'TABLE', 'z_bollhav', 'dw_s_mart_db032cc105047cba', 'temporal', true, '{"tags": ["all", "dw", "dw.s.mart", "mart", "s", "s.mart"], "table": "mart", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.upserts", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:55.925694+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.ungated', '{}', '[{"kind": "model", "name": "dw.s.replaces"}]', 'TABLE', 'z_bollhav', 'dw_s_ungated_1b4064b715115f18', 'temporal', true, '{"tags": ["all", "dw", "dw.s.ungated", "s", "s.ungated", "ungated"], "table": "ungated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": ["dw.s.replaces"], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:55.956947+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.gated', '{dw.s.view}', '[]', 'TABLE', 'z_bollhav', 'dw_s_gated_b04ad0740ae92bd3', 'temporal', true, '{"tags": ["all", "dw", "dw.s.gated", "gated", "s", "s.gated"], "table": "gated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.view", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:55.99753+00');
INSERT INTO z_bollhav.progress VALUES ('dw.s.log', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 14:27:55.716911+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.view', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, 'cde561483d31ac22', NULL, '2027-01-02 14:27:55.901677+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.mart', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 14:27:55.925694+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.appends', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:54.722153+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.arrivals', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.586386+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.dimension', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.636071+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.late', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.668642+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.upserts', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.756661+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.replaces', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.866025+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.ungated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.956947+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.gated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:55.99753+00', 0);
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
ALTER TABLE ONLY s.upserts
    ADD CONSTRAINT upserts_pkey PRIMARY KEY (at);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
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
CREATE INDEX gated_window_a10001c1 ON s.gated USING btree (at);
CREATE INDEX late_window_3fbaa94e ON s.late USING btree (at);
CREATE INDEX replaces_window_196b750a ON s.replaces USING btree (at);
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
