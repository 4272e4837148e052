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
CREATE TABLE s.z_bollhav_keys_bcdacb46901dc647 (
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    key_count bigint NOT NULL,
    key_1 timestamp with time zone[]
);
ALTER TABLE ONLY s.z_bollhav_keys_bcdacb46901dc647 ALTER COLUMN key_1 SET STORAGE EXTERNAL;
CREATE TABLE s.z_bollhav_ledger (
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
    rows_deleted bigint NOT NULL,
    trusted timestamp with time zone[]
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
INSERT INTO s.appends VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.arrivals VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.dimension VALUES
	('2024-01-01 00:00:00+00', 1);
INSERT INTO s.gated VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.late VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.log VALUES
	('2024-01-01 00:00:00+00', 1);
INSERT INTO s.mart VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.replaces VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1);
INSERT INTO s.ungated VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.upserts VALUES
	('2024-01-01 00:00:00+00', 1),
	('2024-01-02 00:00:00+00', 1),
	('2024-01-03 00:00:00+00', 1);
INSERT INTO s.z_bollhav_keys_bcdacb46901dc647 VALUES
	(1704067200000000, 1704153600000000, 1, '{"2024-01-01 00:00:00+00"}'),
	(1704153600000000, 1704240000000000, 1, '{"2024-01-02 00:00:00+00"}'),
	(1704240000000000, 1704326400000000, 1, '{"2024-01-03 00:00:00+00"}');
INSERT INTO s.z_bollhav_ledger VALUES
	('e679d7d3a48b12ff', 1798902660597302, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902660597219, 0),
	('e679d7d3a48b12ff', 1798902660597303, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902660597302, 1704240000000000, 1),
	('e679d7d3a48b12ff', 1798902660597304, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902660597302, 1704240000000000, 1),
	('15ac0b695e1091dc', 1798902661676084, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661676045, 0),
	('15ac0b695e1091dc', 1798902661676085, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661676084, 1704240000000000, 1),
	('15ac0b695e1091dc', 1798902661676086, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661676084, 1704240000000000, 1),
	('9160de29732cba5d', 1798902661704015, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661703971, 0),
	('9160de29732cba5d', 1798902661706741, 0, 'followed', -62104060800000000, 253339228800000000, 'clock', 0, 1704240000000000, 0),
	('9160de29732cba5d', 1798902661706742, 0, 'landed', -62104060800000000, 253339228800000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661706741, 1704240000000000, 1),
	('db18bc8c922b0938', 1798902661726162, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661726125, 0),
	('db18bc8c922b0938', 1798902661729150, 0, 'followed', -62104060800000000, 253339228800000000, 'clock', 0, 1704240000000000, 0),
	('db18bc8c922b0938', 1798902661729151, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661729150, 1704240000000000, 1),
	('db18bc8c922b0938', 1798902661729152, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661729150, 1704240000000000, 1),
	('c3baae5b3212ef85', 1798902661752234, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661752197, 0),
	('c3baae5b3212ef85', 1798902661752235, 0, 'landed', -62104060800000000, 253339228800000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661752234, 1704240000000000, 1),
	('fb9b3d18f4e3c954', 1798902661772067, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661772025, 0),
	('fb9b3d18f4e3c954', 1798902661772068, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661772067, 1704240000000000, 1),
	('fb9b3d18f4e3c954', 1798902661772069, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661772067, 1704240000000000, 1),
	('63b71682a49a24d7', 1798902661835094, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661835058, 0),
	('63b71682a49a24d7', 1798902661835095, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661835094, 1704240000000000, 1),
	('63b71682a49a24d7', 1798902661835096, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661835094, 1704240000000000, 1),
	('2c622af1d043f3af', 1798902661859861, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, -62104060800000000, 0),
	('2c622af1d043f3af', 1798902661859862, 0, 'landed', -62104060800000000, 253339228800000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661859861, 1704240000000000, 0),
	('d3f06f52cb37b947', 1798902661884974, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661884943, 0),
	('d3f06f52cb37b947', 1798902661887964, 0, 'followed', -62104060800000000, 253339228800000000, 'ab1562c9736d7c37', 1798902661772069, 1704240000000000, 0),
	('d3f06f52cb37b947', 1798902661887964, 1, 'asked', -62104060800000000, 253339228800000000, '61f4a58574354c7ca2fe7b136bf596e7', 0, -62104060800000000, 0),
	('d3f06f52cb37b947', 1798902661887965, 0, 'landed', -62104060800000000, 253339228800000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661887964, 1704240000000000, 2),
	('d52cc95ca2e326e5', 1798902661908856, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902661908822, 0),
	('d52cc95ca2e326e5', 1798902661908857, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661908856, 1704240000000000, 1),
	('d52cc95ca2e326e5', 1798902661908858, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902661908856, 1704240000000000, 1),
	('d72765d45e734645', 1798902662811512, 0, 'gone', -62104060800000000, 253339228800000000, '', 0, 1798902662811460, 0),
	('d72765d45e734645', 1798902662811513, 0, 'landed', 1704067200000000, 1704153600000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902662811512, 1704240000000000, 1),
	('d72765d45e734645', 1798902662811514, 0, 'landed', 1704153600000000, 1704240000000000, '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', 1798902662811512, 1704240000000000, 1),
	('e679d7d3a48b12ff', 1798902660597305, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902660597304, 1704326400000000, 1),
	('15ac0b695e1091dc', 1798902661676087, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902661676086, 1704326400000000, 1),
	('9160de29732cba5d', 1798902662906651, 0, 'followed', -62104060800000000, 253339228800000000, 'clock', 0, 1704326400000000, 0),
	('9160de29732cba5d', 1798902662906651, 1, 'asked', -62104060800000000, 253339228800000000, 'e60bccbe6b1b24ab', 0, -62104060800000000, 0),
	('9160de29732cba5d', 1798902662906651, 2, 'changed', -62104060800000000, 253339228800000000, '', 0, -62104060800000000, 0),
	('9160de29732cba5d', 1798902662906652, 0, 'landed', -62104060800000000, 253339228800000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902662906651, 1704326400000000, 1),
	('db18bc8c922b0938', 1798902662934521, 0, 'followed', -62104060800000000, 253339228800000000, 'clock', 0, 1704326400000000, 0),
	('db18bc8c922b0938', 1798902662934521, 1, 'asked', 1704153600000000, 1704240000000000, 'e60bccbe6b1b24ab', 0, -62104060800000000, 0),
	('db18bc8c922b0938', 1798902662934521, 2, 'changed', 1704153600000000, 1704240000000000, '', 0, -62104060800000000, 0),
	('db18bc8c922b0938', 1798902662934522, 0, 'landed', 1704153600000000, 1704240000000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902662934521, 1704326400000000, 1),
	('db18bc8c922b0938', 1798902662934523, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902662934521, 1704326400000000, 1),
	('fb9b3d18f4e3c954', 1798902661772070, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902661772069, 1704326400000000, 1),
	('63b71682a49a24d7', 1798902661835097, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902661835096, 1704326400000000, 1),
	('d3f06f52cb37b947', 1798902663050731, 0, 'followed', -62104060800000000, 253339228800000000, 'ab1562c9736d7c37', 1798902661772070, 1704326400000000, 0),
	('d3f06f52cb37b947', 1798902663050731, 1, 'asked', -62104060800000000, 253339228800000000, '685de88694524fb7b3bacb7a48a26e42', 0, -62104060800000000, 0),
	('d3f06f52cb37b947', 1798902663050731, 2, 'changed', -62104060800000000, 253339228800000000, '', 0, -62104060800000000, 0),
	('d3f06f52cb37b947', 1798902663050732, 0, 'landed', -62104060800000000, 253339228800000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902663050731, 1704326400000000, 3),
	('d52cc95ca2e326e5', 1798902661908859, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902661908858, 1704326400000000, 1),
	('d72765d45e734645', 1798902662811515, 0, 'landed', 1704240000000000, 1704326400000000, '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', 1798902662811514, 1704326400000000, 1),
	('63b71682a49a24d7', 1798902663150459, 0, 'asked', 1704153600000000, 1704240000000000, 'afd04bcadc264491', 0, -62104060800000000, 0),
	('63b71682a49a24d7', 1798902663150459, 1, 'changed', 1704153600000000, 1704240000000000, '', 0, -62104060800000000, 0),
	('63b71682a49a24d7', 1798902663150460, 0, 'landed', 1704153600000000, 1704240000000000, 'ff8c581f-3175-4abe-a460-063f2f55b262', 1798902663150459, 1704326400000000, 1);
INSERT INTO z_bollhav.dw_s_appends_ec177feb0d10ccc0 VALUES
	(1, 'dw.s.appends', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.660115+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:00.658583+00', false),
	(2, 'dw.s.appends', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.666368+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.660973+00', false),
	(3, 'dw.s.appends', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.889106+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:02.885719+00', false);
INSERT INTO z_bollhav.dw_s_arrivals_31ff2d3d9aeb692c VALUES
	(1, 'dw.s.arrivals', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.695633+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.691899+00', false),
	(2, 'dw.s.arrivals', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.698659+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.696315+00', false),
	(3, 'dw.s.arrivals', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.901534+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:02.898832+00', false);
INSERT INTO z_bollhav.dw_s_dimension_53f2d359c86cc0f5 VALUES
	(1, 'dw.s.dimension', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', NULL, NULL, 'applied', NULL, '2027-01-02 15:11:02.912827+00', 'timeless', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:02.909396+00', true);
INSERT INTO z_bollhav.dw_s_gated_b04ad0740ae92bd3 VALUES
	(1, 'dw.s.gated', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.836852+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:02.833073+00', false),
	(2, 'dw.s.gated', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.840798+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:02.837829+00', false),
	(3, 'dw.s.gated', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:03.089979+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:03.08737+00', false);
INSERT INTO z_bollhav.dw_s_late_60764e9057476446 VALUES
	(1, 'dw.s.late', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.743697+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.740564+00', false),
	(2, 'dw.s.late', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.963081+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:02.951763+00', true),
	(3, 'dw.s.late', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.970591+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:02.965945+00', false);
INSERT INTO z_bollhav.dw_s_log_ecdcb1f51a351138 VALUES
	(1, 'dw.s.log', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', NULL, NULL, 'applied', NULL, '2027-01-02 15:11:01.766316+00', 'timeless', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.763632+00', false);
INSERT INTO z_bollhav.dw_s_mart_db032cc105047cba VALUES
	(1, 'dw.s.mart', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', NULL, NULL, 'applied', NULL, '2027-01-02 15:11:03.058586+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:03.055786+00', true);
INSERT INTO z_bollhav.dw_s_replaces_d1fc2ab6cbdc1b84 VALUES
	(1, 'dw.s.replaces', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.850566+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.847658+00', false),
	(3, 'dw.s.replaces', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:03.029698+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:03.021107+00', false),
	(2, 'dw.s.replaces', 'ff8c581f-3175-4abe-a460-063f2f55b262', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:03.157863+00', 'temporal', 'ff8c581f-3175-4abe-a460-063f2f55b262', '2027-01-02 15:11:03.154418+00', true);
INSERT INTO z_bollhav.dw_s_ungated_1b4064b715115f18 VALUES
	(1, 'dw.s.ungated', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.801693+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:02.799073+00', false),
	(2, 'dw.s.ungated', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.804377+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:02.80247+00', false),
	(3, 'dw.s.ungated', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:03.074892+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:03.072384+00', false);
INSERT INTO z_bollhav.dw_s_upserts_ab1562c9736d7c37 VALUES
	(1, 'dw.s.upserts', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:01.823766+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.78937+00', false),
	(3, 'dw.s.upserts', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 15:11:02.996362+00', 'temporal', '2f3f52fa-4679-46d3-ae2c-ecc7fbe02a17', '2027-01-02 15:11:02.98846+00', false),
	(2, 'dw.s.upserts', '82abc551-07d6-4258-9163-bb17714e9c88', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'pending', NULL, '2027-01-02 15:11:01.82821+00', 'temporal', NULL, NULL, true);
INSERT INTO z_bollhav.dw_s_view_e780d488da910da4 VALUES
	(1, 'dw.s.view', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', NULL, NULL, 'applied', NULL, '2027-01-02 15:11:01.87978+00', 'temporal', '04b55e4d-e202-4024-a2fc-36c36fe6f6f3', '2027-01-02 15:11:01.87729+00', false);
INSERT INTO z_bollhav.format VALUES
	(2);
INSERT INTO z_bollhav.library VALUES
	('dw.s.appends', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_appends_ec177feb0d10ccc0', 'temporal', true, '{"tags": ["all", "appends", "dw", "dw.s.appends", "s", "s.appends"], "table": "appends", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:00.624335+00'),
	('dw.s.arrivals', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_arrivals_31ff2d3d9aeb692c', 'temporal', true, '{"tags": ["all", "arrivals", "dw", "dw.s.arrivals", "s", "s.arrivals"], "table": "arrivals", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": false, "ungated_in_production": []}', '2027-01-02 15:11:01.678604+00'),
	('dw.s.dimension', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_dimension_53f2d359c86cc0f5', 'timeless', true, '{"tags": ["all", "dimension", "dw", "dw.s.dimension", "s", "s.dimension"], "table": "dimension", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": null, "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:01.7074+00'),
	('dw.s.late', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_late_60764e9057476446', 'temporal', true, '{"tags": ["all", "dw", "dw.s.late", "late", "s", "s.late"], "table": "late", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": 1, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:01.729904+00'),
	('dw.s.log', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_log_ecdcb1f51a351138', 'timeless', true, '{"tags": ["all", "dw", "dw.s.log", "log", "s", "s.log"], "table": "log", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": null, "follow_upstream": false, "ungated_in_production": []}', '2027-01-02 15:11:01.754271+00'),
	('dw.s.upserts', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_upserts_ab1562c9736d7c37', 'temporal', true, '{"tags": ["all", "dw", "dw.s.upserts", "s", "s.upserts", "upserts"], "table": "upserts", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "primary_key": true}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": true, "write_mode": "UPSERT_NO_DELETE", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:01.778581+00'),
	('dw.s.replaces', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_replaces_d1fc2ab6cbdc1b84', 'temporal', true, '{"tags": ["all", "dw", "dw.s.replaces", "replaces", "s", "s.replaces"], "table": "replaces", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:01.8374+00'),
	('dw.s.view', '{dw.s.appends}', '[]', 'VIEW', 'z_bollhav', 'dw_s_view_e780d488da910da4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.view", "s", "s.view", "view"], "table": "view", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [{"name": "dw.s.appends", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": null, "follow_upstream": false, "ungated_in_production": []}', '2027-01-02 15:11:01.860805+00'),
	('dw.s.mart', '{dw.s.upserts}', '[]', 'TABLE', 'z_bollhav', 'dw_s_mart_db032cc105047cba', 'temporal', true, '{"tags": ["all", "dw", "dw.s.mart", "mart", "s", "s.mart"], "table": "mart", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [{"name": "dw.s.upserts", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": null, "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:01.888599+00'),
	('dw.s.ungated', '{}', '[{"kind": "model", "name": "dw.s.replaces"}]', 'TABLE', 'z_bollhav', 'dw_s_ungated_1b4064b715115f18', 'temporal', true, '{"tags": ["all", "dw", "dw.s.ungated", "s", "s.ungated", "ungated"], "table": "ungated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": ["dw.s.replaces"], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:01.911785+00'),
	('dw.s.gated', '{dw.s.view}', '[]', 'TABLE', 'z_bollhav', 'dw_s_gated_b04ad0740ae92bd3', 'temporal', true, '{"tags": ["all", "dw", "dw.s.gated", "gated", "s", "s.gated"], "table": "gated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "snapshot": false, "upstreams": [{"name": "dw.s.view", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "last_window": null, "first_window": "2024-01-01T00:00:00+00:00", "follow_upstream": null, "ungated_in_production": []}', '2027-01-02 15:11:02.814266+00');
INSERT INTO z_bollhav.progress VALUES
	('dw.s.dimension', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 15:11:01.7074+00', 0, '{}'),
	('dw.s.log', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 15:11:01.754271+00', 0, '{}'),
	('dw.s.view', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, 'cde561483d31ac22', NULL, '2027-01-02 15:11:01.860805+00', 0, '{}'),
	('dw.s.mart', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 15:11:01.888599+00', 0, '{}'),
	('dw.s.appends', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:00.624335+00', 0, '{}'),
	('dw.s.arrivals', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:01.678604+00', 0, '{}'),
	('dw.s.late', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:01.729904+00', 0, '{}'),
	('dw.s.upserts', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:01.778581+00', 0, '{}'),
	('dw.s.replaces', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:01.8374+00', 0, '{}'),
	('dw.s.ungated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:01.911785+00', 0, '{}'),
	('dw.s.gated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 15:11:02.814266+00', 0, '{}');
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
ALTER TABLE ONLY s.z_bollhav_ledger
    ADD CONSTRAINT z_bollhav_ledger_pkey PRIMARY KEY (target, number, kind, place);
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
CREATE INDEX gated_window_f883210a ON s.gated USING btree (at);
CREATE INDEX late_window_d767fb6b ON s.late USING btree (at);
CREATE INDEX replaces_window_55bc18ad ON s.replaces USING btree (at);
CREATE INDEX z_bollhav_keys_bcdacb46901dc647_since_us_idx ON s.z_bollhav_keys_bcdacb46901dc647 USING btree (since_us);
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
