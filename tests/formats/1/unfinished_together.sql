CREATE SCHEMA s;
CREATE SCHEMA z_bollhav;
CREATE TABLE s.blocked (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.bulldozed (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.earlier (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.emptied (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.failed (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.follower (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.killed (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.killed_log (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.killed_redo (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.reset (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.restated (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.torched (
    at timestamp with time zone NOT NULL,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.unrefreshed (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.z_bollhav_receipts (
    target character(16) NOT NULL,
    scope character varying(64) NOT NULL,
    since_us bigint NOT NULL,
    until_us bigint NOT NULL,
    written_us bigint NOT NULL
);
CREATE TABLE z_bollhav.dw_s_blocked_04fd414ea2f53152 (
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
CREATE SEQUENCE z_bollhav.dw_s_blocked_04fd414ea2f53152_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_blocked_04fd414ea2f53152_id_seq OWNED BY z_bollhav.dw_s_blocked_04fd414ea2f53152.id;
CREATE TABLE z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 (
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
CREATE SEQUENCE z_bollhav.dw_s_bulldozed_e4856a5ba55b4656_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_bulldozed_e4856a5ba55b4656_id_seq OWNED BY z_bollhav.dw_s_bulldozed_e4856a5ba55b4656.id;
CREATE TABLE z_bollhav.dw_s_earlier_786b83074b959d49 (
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
CREATE SEQUENCE z_bollhav.dw_s_earlier_786b83074b959d49_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_earlier_786b83074b959d49_id_seq OWNED BY z_bollhav.dw_s_earlier_786b83074b959d49.id;
CREATE TABLE z_bollhav.dw_s_emptied_9260e3fab463d99e (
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
CREATE SEQUENCE z_bollhav.dw_s_emptied_9260e3fab463d99e_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_emptied_9260e3fab463d99e_id_seq OWNED BY z_bollhav.dw_s_emptied_9260e3fab463d99e.id;
CREATE TABLE z_bollhav.dw_s_failed_a07d5d4c364dea13 (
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
CREATE SEQUENCE z_bollhav.dw_s_failed_a07d5d4c364dea13_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_failed_a07d5d4c364dea13_id_seq OWNED BY z_bollhav.dw_s_failed_a07d5d4c364dea13.id;
CREATE TABLE z_bollhav.dw_s_follower_d5657a777b95305b (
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
CREATE SEQUENCE z_bollhav.dw_s_follower_d5657a777b95305b_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_follower_d5657a777b95305b_id_seq OWNED BY z_bollhav.dw_s_follower_d5657a777b95305b.id;
CREATE TABLE z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 (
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
CREATE SEQUENCE z_bollhav.dw_s_killed_ef1b8c16a3b9eae4_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_killed_ef1b8c16a3b9eae4_id_seq OWNED BY z_bollhav.dw_s_killed_ef1b8c16a3b9eae4.id;
CREATE TABLE z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 (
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
CREATE SEQUENCE z_bollhav.dw_s_killed_log_bbcc01fde95b61a9_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_killed_log_bbcc01fde95b61a9_id_seq OWNED BY z_bollhav.dw_s_killed_log_bbcc01fde95b61a9.id;
CREATE TABLE z_bollhav.dw_s_killed_redo_4393af0ccadb560e (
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
CREATE SEQUENCE z_bollhav.dw_s_killed_redo_4393af0ccadb560e_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_killed_redo_4393af0ccadb560e_id_seq OWNED BY z_bollhav.dw_s_killed_redo_4393af0ccadb560e.id;
CREATE TABLE z_bollhav.dw_s_reset_324117ee60bde530 (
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
CREATE SEQUENCE z_bollhav.dw_s_reset_324117ee60bde530_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_reset_324117ee60bde530_id_seq OWNED BY z_bollhav.dw_s_reset_324117ee60bde530.id;
CREATE TABLE z_bollhav.dw_s_restated_55bb3b626cb9a2aa (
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
CREATE SEQUENCE z_bollhav.dw_s_restated_55bb3b626cb9a2aa_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_restated_55bb3b626cb9a2aa_id_seq OWNED BY z_bollhav.dw_s_restated_55bb3b626cb9a2aa.id;
CREATE TABLE z_bollhav.dw_s_torched_d1a7a7c80c73f79a (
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
CREATE SEQUENCE z_bollhav.dw_s_torched_d1a7a7c80c73f79a_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_torched_d1a7a7c80c73f79a_id_seq OWNED BY z_bollhav.dw_s_torched_d1a7a7c80c73f79a.id;
CREATE TABLE z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 (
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
CREATE SEQUENCE z_bollhav.dw_s_unrefreshed_87e1f13da2155c86_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE z_bollhav.dw_s_unrefreshed_87e1f13da2155c86_id_seq OWNED BY z_bollhav.dw_s_unrefreshed_87e1f13da2155c86.id;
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
ALTER TABLE ONLY z_bollhav.dw_s_blocked_04fd414ea2f53152 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_blocked_04fd414ea2f53152_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_bulldozed_e4856a5ba55b4656_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_earlier_786b83074b959d49 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_earlier_786b83074b959d49_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_emptied_9260e3fab463d99e ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_emptied_9260e3fab463d99e_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_failed_a07d5d4c364dea13 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_failed_a07d5d4c364dea13_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_follower_d5657a777b95305b ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_follower_d5657a777b95305b_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_killed_ef1b8c16a3b9eae4_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_killed_log_bbcc01fde95b61a9_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_killed_redo_4393af0ccadb560e ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_killed_redo_4393af0ccadb560e_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_reset_324117ee60bde530 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_reset_324117ee60bde530_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_restated_55bb3b626cb9a2aa ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_restated_55bb3b626cb9a2aa_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_torched_d1a7a7c80c73f79a ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_torched_d1a7a7c80c73f79a_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 ALTER COLUMN id SET DEFAULT nextval('z_bollhav.dw_s_unrefreshed_87e1f13da2155c86_id_seq'::regclass);
ALTER TABLE ONLY z_bollhav.errors ALTER COLUMN id SET DEFAULT nextval('z_bollhav.errors_id_seq'::regclass);
INSERT INTO s.blocked VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.blocked VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.bulldozed VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.bulldozed VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.bulldozed VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.earlier VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.emptied VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.emptied VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.failed VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.failed VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.follower VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.follower VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.follower VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.killed VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.killed VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.killed_log VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.killed_redo VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.killed_redo VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.killed_redo VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.reset VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.reset VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.reset VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.restated VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.restated VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.restated VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.torched VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.torched VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.torched VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.unrefreshed VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.z_bollhav_receipts VALUES ('ae2e2cd1250bc764', 'applied', 1704067200000000, 1704153600000000, 1798900076727906);
INSERT INTO s.z_bollhav_receipts VALUES ('ae2e2cd1250bc764', 'applied', 1704240000000000, 1704326400000000, 1798900076728206);
INSERT INTO s.z_bollhav_receipts VALUES ('26b50e68b012edbe', 'applied', 1704067200000000, 1704153600000000, 1798900076757335);
INSERT INTO s.z_bollhav_receipts VALUES ('26b50e68b012edbe', 'applied', 1704240000000000, 1704326400000000, 1798900076757542);
INSERT INTO s.z_bollhav_receipts VALUES ('49cbe5fc72d00866', 'applied', 1704067200000000, 1704326400000000, 1798900076809098);
INSERT INTO s.z_bollhav_receipts VALUES ('a2f9a113369eb31c', 'applied', 1704240000000000, 1704326400000000, 1798900076830497);
INSERT INTO s.z_bollhav_receipts VALUES ('ff58ddb28fa08fdd', 'applied', 1704067200000000, 1704326400000000, 1798900076876716);
INSERT INTO z_bollhav.dw_s_blocked_04fd414ea2f53152 VALUES (2, 'dw.s.blocked', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'blocked', 'STATE_002: upstream ''dw.s.failed'' (encapsulate)', NULL, 'temporal', NULL, NULL, false);
INSERT INTO z_bollhav.dw_s_blocked_04fd414ea2f53152 VALUES (1, 'dw.s.blocked', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.751241+00', 'temporal', NULL, '2027-01-02 14:27:56.748519+00', false);
INSERT INTO z_bollhav.dw_s_blocked_04fd414ea2f53152 VALUES (3, 'dw.s.blocked', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.754675+00', 'temporal', NULL, '2027-01-02 14:27:56.752035+00', false);
INSERT INTO z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 VALUES (1, 'dw.s.bulldozed', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.799898+00', 'temporal', NULL, '2027-01-02 14:27:56.797324+00', false);
INSERT INTO z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 VALUES (3, 'dw.s.bulldozed', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.805101+00', 'temporal', NULL, '2027-01-02 14:27:56.803596+00', false);
INSERT INTO z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 VALUES (2, 'dw.s.bulldozed', '96681a6f-a239-4fcf-a0b1-6936d4bad9f0', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '5606a54e-ed1b-492f-9d3a-6b9cb144193c', '2027-01-02 14:27:57.173634+00', true);
INSERT INTO z_bollhav.dw_s_earlier_786b83074b959d49 VALUES (1, 'dw.s.earlier', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.828071+00', 'temporal', NULL, '2027-01-02 14:27:56.826156+00', false);
INSERT INTO z_bollhav.dw_s_earlier_786b83074b959d49 VALUES (2, 'dw.s.earlier', 'bd88deb8-4284-40fc-9373-b29a5ff4b674', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'error', NULL, NULL, 'temporal', '0626236b-f7eb-44c2-a763-27d098e9438d', '2027-01-02 14:27:57.340867+00', true);
INSERT INTO z_bollhav.dw_s_earlier_786b83074b959d49 VALUES (3, 'dw.s.earlier', 'bd88deb8-4284-40fc-9373-b29a5ff4b674', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', 'd78d2924-3cdb-45f6-97f6-4fe12080c5f5', '2027-01-02 14:27:57.343891+00', true);
INSERT INTO z_bollhav.dw_s_emptied_9260e3fab463d99e VALUES (1, 'dw.s.emptied', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.866638+00', 'temporal', NULL, '2027-01-02 14:27:56.856172+00', false);
INSERT INTO z_bollhav.dw_s_emptied_9260e3fab463d99e VALUES (3, 'dw.s.emptied', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.87438+00', 'temporal', NULL, '2027-01-02 14:27:56.872526+00', false);
INSERT INTO z_bollhav.dw_s_emptied_9260e3fab463d99e VALUES (2, 'dw.s.emptied', 'f3e15046-4053-4026-94c3-876ec3953559', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'pending', NULL, NULL, 'temporal', NULL, NULL, true);
INSERT INTO z_bollhav.dw_s_failed_a07d5d4c364dea13 VALUES (1, 'dw.s.failed', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.712938+00', 'temporal', NULL, '2027-01-02 14:27:56.707481+00', false);
INSERT INTO z_bollhav.dw_s_failed_a07d5d4c364dea13 VALUES (2, 'dw.s.failed', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '1a36d787-a64d-4687-8655-75ad1cf85006', '2027-01-02 14:27:56.713699+00', false);
INSERT INTO z_bollhav.dw_s_failed_a07d5d4c364dea13 VALUES (3, 'dw.s.failed', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.721113+00', 'temporal', NULL, '2027-01-02 14:27:56.719225+00', false);
INSERT INTO z_bollhav.dw_s_follower_d5657a777b95305b VALUES (1, 'dw.s.follower', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.01702+00', 'temporal', NULL, '2027-01-02 14:27:57.0122+00', false);
INSERT INTO z_bollhav.dw_s_follower_d5657a777b95305b VALUES (2, 'dw.s.follower', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.020888+00', 'temporal', NULL, '2027-01-02 14:27:57.018037+00', false);
INSERT INTO z_bollhav.dw_s_follower_d5657a777b95305b VALUES (3, 'dw.s.follower', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.024138+00', 'temporal', NULL, '2027-01-02 14:27:57.0217+00', false);
INSERT INTO z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 VALUES (3, 'dw.s.killed', '1ef5931e-5f4b-4760-a738-c2e98d2a339a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'pending', NULL, NULL, 'temporal', NULL, NULL, false);
INSERT INTO z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 VALUES (1, 'dw.s.killed', '1ef5931e-5f4b-4760-a738-c2e98d2a339a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.563417+00', 'temporal', NULL, '2027-01-02 14:27:56.559321+00', false);
INSERT INTO z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 VALUES (2, 'dw.s.killed', '1ef5931e-5f4b-4760-a738-c2e98d2a339a', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.565524+00', 'temporal', NULL, '2027-01-02 14:27:56.564026+00', false);
INSERT INTO z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 VALUES (1, 'dw.s.killed_log', 'd62233ad-55ce-430b-9ea2-0bb31586e832', NULL, NULL, 'applied', NULL, '2027-01-02 14:27:56.63536+00', 'timeless', NULL, '2027-01-02 14:27:56.630368+00', false);
INSERT INTO z_bollhav.dw_s_killed_redo_4393af0ccadb560e VALUES (1, 'dw.s.killed_redo', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.93139+00', 'temporal', NULL, '2027-01-02 14:27:56.928784+00', false);
INSERT INTO z_bollhav.dw_s_killed_redo_4393af0ccadb560e VALUES (3, 'dw.s.killed_redo', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.936278+00', 'temporal', NULL, '2027-01-02 14:27:56.934519+00', false);
INSERT INTO z_bollhav.dw_s_killed_redo_4393af0ccadb560e VALUES (2, 'dw.s.killed_redo', '6a437907-f92f-4a9c-8500-1f98e70dc7fc', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.073167+00', 'temporal', NULL, '2027-01-02 14:27:57.068055+00', true);
INSERT INTO z_bollhav.dw_s_reset_324117ee60bde530 VALUES (1, 'dw.s.reset', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.956465+00', 'temporal', NULL, '2027-01-02 14:27:56.953841+00', false);
INSERT INTO z_bollhav.dw_s_reset_324117ee60bde530 VALUES (3, 'dw.s.reset', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.961653+00', 'temporal', NULL, '2027-01-02 14:27:56.959791+00', false);
INSERT INTO z_bollhav.dw_s_reset_324117ee60bde530 VALUES (2, 'dw.s.reset', '2edad4fb-f44e-4459-b723-c50d31c8ebf5', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'pending', NULL, NULL, 'temporal', NULL, NULL, true);
INSERT INTO z_bollhav.dw_s_restated_55bb3b626cb9a2aa VALUES (1, 'dw.s.restated', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.898091+00', 'temporal', NULL, '2027-01-02 14:27:56.894095+00', false);
INSERT INTO z_bollhav.dw_s_restated_55bb3b626cb9a2aa VALUES (3, 'dw.s.restated', '7aebbc3a-e249-4808-bdcf-086eef2c0e62', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:56.90456+00', 'temporal', NULL, '2027-01-02 14:27:56.902394+00', false);
INSERT INTO z_bollhav.dw_s_restated_55bb3b626cb9a2aa VALUES (2, 'dw.s.restated', '9b2a65e6-1b4d-4f63-a3c0-def8454d832e', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.469486+00', 'temporal', NULL, '2027-01-02 14:27:57.466941+00', true);
INSERT INTO z_bollhav.dw_s_torched_d1a7a7c80c73f79a VALUES (4, 'dw.s.torched', 'cd4e83b3-1d2e-4f67-bd25-760c2ed46721', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.255092+00', 'temporal', NULL, '2027-01-02 14:27:57.247052+00', true);
INSERT INTO z_bollhav.dw_s_torched_d1a7a7c80c73f79a VALUES (5, 'dw.s.torched', 'cd4e83b3-1d2e-4f67-bd25-760c2ed46721', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '2ac41db0-6112-43bb-91b0-808377da3edc', '2027-01-02 14:27:57.255971+00', true);
INSERT INTO z_bollhav.dw_s_torched_d1a7a7c80c73f79a VALUES (6, 'dw.s.torched', 'cd4e83b3-1d2e-4f67-bd25-760c2ed46721', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:57.263657+00', 'temporal', NULL, '2027-01-02 14:27:57.259324+00', true);
INSERT INTO z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 VALUES (1, 'dw.s.unrefreshed', '752b828a-4d13-4738-8a84-2442175b426f', NULL, NULL, 'error', NULL, NULL, 'timeless', '7adb06c5-52b1-49c4-bc98-dea8e9bfd404', '2027-01-02 14:27:57.437066+00', true);
INSERT INTO z_bollhav.errors VALUES (1, 'dw.s.failed', '6f3669f1-08bd-4cfc-8e69-1a701d962466', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
  File "bollhav/engine/session.py", line 138, in _run_claimed
    result, rows = attempt()
                   ^^^^^^^^^
  File "bollhav/engine/session.py", line 171, in _attempt_until_done
    return self._data.winning_races(lambda: self._attempt(unit, body))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/backend/base.py", line 129, in winning_races
    return work()
           ^^^^^^
  File "bollhav/engine/session.py", line 171, in <lambda>
    return self._data.winning_races(lambda: self._attempt(unit, body))
                                            ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/engine/session.py", line 192, in _attempt
    result = body(writer)
             ^^^^^^^^^^^^
  File "bollhav/engine/bodies.py", line 42, in _read_body
    frames = read(run, *run.for_user([writer.unit]))
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "gen.py", line 15, in read
    if (interval.start if interval else None) in DOWN: raise RuntimeError("the source is down")
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
RuntimeError: the source is down
', '2027-01-02 14:27:56.717197+00');
INSERT INTO z_bollhav.errors VALUES (2, 'dw.s.bulldozed', '96681a6f-a239-4fcf-a0b1-6936d4bad9f0', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
  File "bollhav/engine/session.py", line 138, in _run_claimed
    result, rows = attempt()
                   ^^^^^^^^^
  File "bollhav/engine/session.py", line 171, in _attempt_until_done
    return self._data.winning_races(lambda: self._attempt(unit, body))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/backend/base.py", line 129, in winning_races
    return work()
           ^^^^^^
  File "bollhav/engine/session.py", line 171, in <lambda>
    return self._data.winning_races(lambda: self._attempt(unit, body))
                                            ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/engine/session.py", line 192, in _attempt
    result = body(writer)
             ^^^^^^^^^^^^
  File "bollhav/engine/bodies.py", line 42, in _read_body
    frames = read(run, *run.for_user([writer.unit]))
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "gen.py", line 15, in read
    if (interval.start if interval else None) in DOWN: raise RuntimeError("the source is down")
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
RuntimeError: the source is down
', '2027-01-02 14:27:57.177013+00');
INSERT INTO z_bollhav.errors VALUES (3, 'dw.s.torched', 'cd4e83b3-1d2e-4f67-bd25-760c2ed46721', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
  File "bollhav/engine/session.py", line 138, in _run_claimed
    result, rows = attempt()
                   ^^^^^^^^^
  File "bollhav/engine/session.py", line 171, in _attempt_until_done
    return self._data.winning_races(lambda: self._attempt(unit, body))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/backend/base.py", line 129, in winning_races
    return work()
           ^^^^^^
  File "bollhav/engine/session.py", line 171, in <lambda>
    return self._data.winning_races(lambda: self._attempt(unit, body))
                                            ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/engine/session.py", line 192, in _attempt
    result = body(writer)
             ^^^^^^^^^^^^
  File "bollhav/engine/bodies.py", line 42, in _read_body
    frames = read(run, *run.for_user([writer.unit]))
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "gen.py", line 15, in read
    if (interval.start if interval else None) in DOWN: raise RuntimeError("the source is down")
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
RuntimeError: the source is down
', '2027-01-02 14:27:57.257872+00');
INSERT INTO z_bollhav.errors VALUES (4, 'dw.s.earlier', 'bd88deb8-4284-40fc-9373-b29a5ff4b674', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
  File "bollhav/engine/session.py", line 138, in _run_claimed
    result, rows = attempt()
                   ^^^^^^^^^
  File "bollhav/engine/session.py", line 171, in _attempt_until_done
    return self._data.winning_races(lambda: self._attempt(unit, body))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/backend/base.py", line 129, in winning_races
    return work()
           ^^^^^^
  File "bollhav/engine/session.py", line 171, in <lambda>
    return self._data.winning_races(lambda: self._attempt(unit, body))
                                            ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/engine/session.py", line 192, in _attempt
    result = body(writer)
             ^^^^^^^^^^^^
  File "bollhav/engine/bodies.py", line 42, in _read_body
    frames = read(run, *run.for_user([writer.unit]))
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "gen.py", line 15, in read
    if (interval.start if interval else None) in DOWN: raise RuntimeError("the source is down")
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
RuntimeError: the source is down
', '2027-01-02 14:27:57.342429+00');
INSERT INTO z_bollhav.errors VALUES (5, 'dw.s.earlier', 'bd88deb8-4284-40fc-9373-b29a5ff4b674', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
  File "bollhav/engine/session.py", line 138, in _run_claimed
    result, rows = attempt()
                   ^^^^^^^^^
  File "bollhav/engine/session.py", line 171, in _attempt_until_done
    return self._data.winning_races(lambda: self._attempt(unit, body))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/backend/base.py", line 129, in winning_races
    return work()
           ^^^^^^
  File "bollhav/engine/session.py", line 171, in <lambda>
    return self._data.winning_races(lambda: self._attempt(unit, body))
                                            ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/engine/session.py", line 192, in _attempt
    result = body(writer)
             ^^^^^^^^^^^^
  File "bollhav/engine/bodies.py", line 42, in _read_body
    frames = read(run, *run.for_user([writer.unit]))
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "gen.py", line 15, in read
    if (interval.start if interval else None) in DOWN: raise RuntimeError("the source is down")
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
RuntimeError: the source is down
', '2027-01-02 14:27:57.345193+00');
INSERT INTO z_bollhav.errors VALUES (6, 'dw.s.unrefreshed', '752b828a-4d13-4738-8a84-2442175b426f', NULL, NULL, 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
  File "bollhav/engine/session.py", line 138, in _run_claimed
    result, rows = attempt()
                   ^^^^^^^^^
  File "bollhav/engine/session.py", line 171, in _attempt_until_done
    return self._data.winning_races(lambda: self._attempt(unit, body))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/backend/base.py", line 129, in winning_races
    return work()
           ^^^^^^
  File "bollhav/engine/session.py", line 171, in <lambda>
    return self._data.winning_races(lambda: self._attempt(unit, body))
                                            ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "bollhav/engine/session.py", line 192, in _attempt
    result = body(writer)
             ^^^^^^^^^^^^
  File "bollhav/engine/bodies.py", line 42, in _read_body
    frames = read(run, *run.for_user([writer.unit]))
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "gen.py", line 15, in read
    if (interval.start if interval else None) in DOWN: raise RuntimeError("the source is down")
                                                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
RuntimeError: the source is down
', '2027-01-02 14:27:57.438969+00');
INSERT INTO z_bollhav.format VALUES (1);
INSERT INTO z_bollhav.library VALUES ('dw.s.killed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_killed_ef1b8c16a3b9eae4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.killed", "killed", "s", "s.killed"], "table": "killed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.524153+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.killed_log', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_killed_log_bbcc01fde95b61a9', 'timeless', true, '{"tags": ["all", "dw", "dw.s.killed_log", "killed", "killed_log", "log", "s", "s.killed_log"], "table": "killed_log", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:56.60824+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.failed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_failed_a07d5d4c364dea13', 'temporal', true, '{"tags": ["all", "dw", "dw.s.failed", "failed", "s", "s.failed"], "table": "failed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.669935+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.blocked', '{dw.s.failed}', '[]', 'TABLE', 'z_bollhav', 'dw_s_blocked_04fd414ea2f53152', 'temporal', true, '{"tags": ["all", "blocked", "dw", "dw.s.blocked", "s", "s.blocked"], "table": "blocked", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.failed", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.730178+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.bulldozed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_bulldozed_e4856a5ba55b4656', 'temporal', true, '{"tags": ["all", "bulldozed", "dw", "dw.s.bulldozed", "s", "s.bulldozed"], "table": "bulldozed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.780452+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.earlier', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_earlier_786b83074b959d49', 'temporal', true, '{"tags": ["all", "dw", "dw.s.earlier", "earlier", "s", "s.earlier"], "table": "earlier", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": null}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:56.812299+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.emptied', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_emptied_9260e3fab463d99e', 'temporal', true, '{"tags": ["all", "dw", "dw.s.emptied", "emptied", "s", "s.emptied"], "table": "emptied", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.832331+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.restated', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_restated_55bb3b626cb9a2aa', 'temporal', true, '{"tags": ["all", "dw", "dw.s.restated", "restated", "s", "s.restated"], "table": "restated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.878462+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.killed_redo', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_killed_redo_4393af0ccadb560e', 'temporal', true, '{"tags": ["all", "dw", "dw.s.killed_redo", "killed", "killed_redo", "redo", "s", "s.killed_redo"], "table": "killed_redo", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.907138+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.reset', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_reset_324117ee60bde530', 'temporal', true, '{"tags": ["all", "dw", "dw.s.reset", "reset", "s", "s.reset"], "table": "reset", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.938212+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.torched', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_torched_d1a7a7c80c73f79a', 'temporal', true, '{"tags": ["all", "dw", "dw.s.torched", "s", "s.torched", "torched"], "table": "torched", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "primary_key": true}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "UPSERT_NO_DELETE", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.963828+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.follower', '{dw.s.restated}', '[]', 'TABLE', 'z_bollhav', 'dw_s_follower_d5657a777b95305b', 'temporal', true, '{"tags": ["all", "dw", "dw.s.follower", "follower", "s", "s.follower"], "table": "follower", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.restated", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:56.992424+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.unrefreshed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_unrefreshed_87e1f13da2155c86', 'timeless', true, '{"tags": ["all", "dw", "dw.s.unrefreshed", "s", "s.unrefreshed", "unrefreshed"], "table": "unrefreshed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:57.368119+00');
INSERT INTO z_bollhav.progress VALUES ('dw.s.killed', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.524153+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.killed_log', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 14:27:56.60824+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.failed', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.669935+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.blocked', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.730178+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.emptied', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.832331+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.reset', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.938212+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.follower', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.992424+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.killed_redo', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '6a437907-f92f-4a9c-8500-1f98e70dc7fc', '2027-01-02 14:27:56.907138+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.bulldozed', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '96681a6f-a239-4fcf-a0b1-6936d4bad9f0', '2027-01-02 14:27:56.780452+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.torched', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, 'cd4e83b3-1d2e-4f67-bd25-760c2ed46721', '2027-01-02 14:27:56.963828+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.earlier', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:56.812299+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.unrefreshed', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:57.368119+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.restated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '9b2a65e6-1b4d-4f63-a3c0-def8454d832e', '2027-01-02 14:27:56.878462+00', 0);
SELECT pg_catalog.setval('z_bollhav.dw_s_blocked_04fd414ea2f53152_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_bulldozed_e4856a5ba55b4656_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_earlier_786b83074b959d49_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_emptied_9260e3fab463d99e_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_failed_a07d5d4c364dea13_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_follower_d5657a777b95305b_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_killed_ef1b8c16a3b9eae4_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_killed_log_bbcc01fde95b61a9_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_killed_redo_4393af0ccadb560e_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_reset_324117ee60bde530_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_restated_55bb3b626cb9a2aa_id_seq', 3, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_torched_d1a7a7c80c73f79a_id_seq', 6, true);
SELECT pg_catalog.setval('z_bollhav.dw_s_unrefreshed_87e1f13da2155c86_id_seq', 1, true);
SELECT pg_catalog.setval('z_bollhav.errors_id_seq', 6, true);
ALTER TABLE ONLY s.torched
    ADD CONSTRAINT torched_pkey PRIMARY KEY (at);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
ALTER TABLE ONLY z_bollhav.dw_s_blocked_04fd414ea2f53152
    ADD CONSTRAINT dw_s_blocked_04fd414ea2f53152_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_blocked_04fd414ea2f53152
    ADD CONSTRAINT dw_s_blocked_04fd414ea2f53152_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_bulldozed_e4856a5ba55b4656
    ADD CONSTRAINT dw_s_bulldozed_e4856a5ba55b4656_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_bulldozed_e4856a5ba55b4656
    ADD CONSTRAINT dw_s_bulldozed_e4856a5ba55b4656_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_earlier_786b83074b959d49
    ADD CONSTRAINT dw_s_earlier_786b83074b959d49_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_earlier_786b83074b959d49
    ADD CONSTRAINT dw_s_earlier_786b83074b959d49_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_emptied_9260e3fab463d99e
    ADD CONSTRAINT dw_s_emptied_9260e3fab463d99e_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_emptied_9260e3fab463d99e
    ADD CONSTRAINT dw_s_emptied_9260e3fab463d99e_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_failed_a07d5d4c364dea13
    ADD CONSTRAINT dw_s_failed_a07d5d4c364dea13_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_failed_a07d5d4c364dea13
    ADD CONSTRAINT dw_s_failed_a07d5d4c364dea13_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_follower_d5657a777b95305b
    ADD CONSTRAINT dw_s_follower_d5657a777b95305b_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_follower_d5657a777b95305b
    ADD CONSTRAINT dw_s_follower_d5657a777b95305b_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_killed_ef1b8c16a3b9eae4
    ADD CONSTRAINT dw_s_killed_ef1b8c16a3b9eae4_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_killed_ef1b8c16a3b9eae4
    ADD CONSTRAINT dw_s_killed_ef1b8c16a3b9eae4_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_killed_log_bbcc01fde95b61a9
    ADD CONSTRAINT dw_s_killed_log_bbcc01fde95b61a9_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_killed_log_bbcc01fde95b61a9
    ADD CONSTRAINT dw_s_killed_log_bbcc01fde95b61a9_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_killed_redo_4393af0ccadb560e
    ADD CONSTRAINT dw_s_killed_redo_4393af0ccadb560e_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_killed_redo_4393af0ccadb560e
    ADD CONSTRAINT dw_s_killed_redo_4393af0ccadb560e_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_reset_324117ee60bde530
    ADD CONSTRAINT dw_s_reset_324117ee60bde530_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_reset_324117ee60bde530
    ADD CONSTRAINT dw_s_reset_324117ee60bde530_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_restated_55bb3b626cb9a2aa
    ADD CONSTRAINT dw_s_restated_55bb3b626cb9a2aa_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_restated_55bb3b626cb9a2aa
    ADD CONSTRAINT dw_s_restated_55bb3b626cb9a2aa_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_torched_d1a7a7c80c73f79a
    ADD CONSTRAINT dw_s_torched_d1a7a7c80c73f79a_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_torched_d1a7a7c80c73f79a
    ADD CONSTRAINT dw_s_torched_d1a7a7c80c73f79a_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.dw_s_unrefreshed_87e1f13da2155c86
    ADD CONSTRAINT dw_s_unrefreshed_87e1f13da2155c86_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.dw_s_unrefreshed_87e1f13da2155c86
    ADD CONSTRAINT dw_s_unrefreshed_87e1f13da2155c86_since_until_key UNIQUE (since, until);
ALTER TABLE ONLY z_bollhav.errors
    ADD CONSTRAINT errors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY z_bollhav.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY z_bollhav.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (full_name);
ALTER TABLE ONLY z_bollhav.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (full_name);
CREATE INDEX follower_window_d85dffc6 ON s.follower USING btree (at);
CREATE INDEX killed_redo_window_24288a94 ON s.killed_redo USING btree (at);
CREATE INDEX reset_window_9057fa66 ON s.reset USING btree (at);
CREATE INDEX restated_window_37dc7b16 ON s.restated USING btree (at);
CREATE UNIQUE INDEX "04fd414ea2f53152_oneshot_idx" ON z_bollhav.dw_s_blocked_04fd414ea2f53152 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "04fd414ea2f53152_reload_idx" ON z_bollhav.dw_s_blocked_04fd414ea2f53152 USING btree (until) WHERE reload;
CREATE INDEX "04fd414ea2f53152_status_until_idx" ON z_bollhav.dw_s_blocked_04fd414ea2f53152 USING btree (status, until);
CREATE UNIQUE INDEX "324117ee60bde530_oneshot_idx" ON z_bollhav.dw_s_reset_324117ee60bde530 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "324117ee60bde530_reload_idx" ON z_bollhav.dw_s_reset_324117ee60bde530 USING btree (until) WHERE reload;
CREATE INDEX "324117ee60bde530_status_until_idx" ON z_bollhav.dw_s_reset_324117ee60bde530 USING btree (status, until);
CREATE UNIQUE INDEX "4393af0ccadb560e_oneshot_idx" ON z_bollhav.dw_s_killed_redo_4393af0ccadb560e USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "4393af0ccadb560e_reload_idx" ON z_bollhav.dw_s_killed_redo_4393af0ccadb560e USING btree (until) WHERE reload;
CREATE INDEX "4393af0ccadb560e_status_until_idx" ON z_bollhav.dw_s_killed_redo_4393af0ccadb560e USING btree (status, until);
CREATE UNIQUE INDEX "55bb3b626cb9a2aa_oneshot_idx" ON z_bollhav.dw_s_restated_55bb3b626cb9a2aa USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "55bb3b626cb9a2aa_reload_idx" ON z_bollhav.dw_s_restated_55bb3b626cb9a2aa USING btree (until) WHERE reload;
CREATE INDEX "55bb3b626cb9a2aa_status_until_idx" ON z_bollhav.dw_s_restated_55bb3b626cb9a2aa USING btree (status, until);
CREATE UNIQUE INDEX "786b83074b959d49_oneshot_idx" ON z_bollhav.dw_s_earlier_786b83074b959d49 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "786b83074b959d49_reload_idx" ON z_bollhav.dw_s_earlier_786b83074b959d49 USING btree (until) WHERE reload;
CREATE INDEX "786b83074b959d49_status_until_idx" ON z_bollhav.dw_s_earlier_786b83074b959d49 USING btree (status, until);
CREATE UNIQUE INDEX "87e1f13da2155c86_oneshot_idx" ON z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "87e1f13da2155c86_reload_idx" ON z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 USING btree (until) WHERE reload;
CREATE INDEX "87e1f13da2155c86_status_until_idx" ON z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 USING btree (status, until);
CREATE UNIQUE INDEX "9260e3fab463d99e_oneshot_idx" ON z_bollhav.dw_s_emptied_9260e3fab463d99e USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX "9260e3fab463d99e_reload_idx" ON z_bollhav.dw_s_emptied_9260e3fab463d99e USING btree (until) WHERE reload;
CREATE INDEX "9260e3fab463d99e_status_until_idx" ON z_bollhav.dw_s_emptied_9260e3fab463d99e USING btree (status, until);
CREATE UNIQUE INDEX a07d5d4c364dea13_oneshot_idx ON z_bollhav.dw_s_failed_a07d5d4c364dea13 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX a07d5d4c364dea13_reload_idx ON z_bollhav.dw_s_failed_a07d5d4c364dea13 USING btree (until) WHERE reload;
CREATE INDEX a07d5d4c364dea13_status_until_idx ON z_bollhav.dw_s_failed_a07d5d4c364dea13 USING btree (status, until);
CREATE UNIQUE INDEX bbcc01fde95b61a9_oneshot_idx ON z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX bbcc01fde95b61a9_reload_idx ON z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 USING btree (until) WHERE reload;
CREATE INDEX bbcc01fde95b61a9_status_until_idx ON z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 USING btree (status, until);
CREATE UNIQUE INDEX d1a7a7c80c73f79a_oneshot_idx ON z_bollhav.dw_s_torched_d1a7a7c80c73f79a USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX d1a7a7c80c73f79a_reload_idx ON z_bollhav.dw_s_torched_d1a7a7c80c73f79a USING btree (until) WHERE reload;
CREATE INDEX d1a7a7c80c73f79a_status_until_idx ON z_bollhav.dw_s_torched_d1a7a7c80c73f79a USING btree (status, until);
CREATE UNIQUE INDEX d5657a777b95305b_oneshot_idx ON z_bollhav.dw_s_follower_d5657a777b95305b USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX d5657a777b95305b_reload_idx ON z_bollhav.dw_s_follower_d5657a777b95305b USING btree (until) WHERE reload;
CREATE INDEX d5657a777b95305b_status_until_idx ON z_bollhav.dw_s_follower_d5657a777b95305b USING btree (status, until);
CREATE UNIQUE INDEX e4856a5ba55b4656_oneshot_idx ON z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX e4856a5ba55b4656_reload_idx ON z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 USING btree (until) WHERE reload;
CREATE INDEX e4856a5ba55b4656_status_until_idx ON z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 USING btree (status, until);
CREATE UNIQUE INDEX ef1b8c16a3b9eae4_oneshot_idx ON z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 USING btree (((since IS NULL))) WHERE (since IS NULL);
CREATE INDEX ef1b8c16a3b9eae4_reload_idx ON z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 USING btree (until) WHERE reload;
CREATE INDEX ef1b8c16a3b9eae4_status_until_idx ON z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 USING btree (status, until);
CREATE INDEX errors_created_at_idx ON z_bollhav.errors USING btree (created_at DESC);
CREATE INDEX errors_full_name_idx ON z_bollhav.errors USING btree (full_name);
