CREATE SCHEMA z_bollhav;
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
INSERT INTO z_bollhav.dw_s_blocked_04fd414ea2f53152 VALUES (2, 'dw.s.blocked', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'blocked', 'STATE_002: upstream ''dw.s.failed'' (encapsulate)', NULL, 'temporal', NULL, NULL, false);
INSERT INTO z_bollhav.dw_s_blocked_04fd414ea2f53152 VALUES (1, 'dw.s.blocked', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.853148+00', 'temporal', NULL, '2027-01-02 14:27:58.849437+00', false);
INSERT INTO z_bollhav.dw_s_blocked_04fd414ea2f53152 VALUES (3, 'dw.s.blocked', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.856896+00', 'temporal', NULL, '2027-01-02 14:27:58.854108+00', false);
INSERT INTO z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 VALUES (1, 'dw.s.bulldozed', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.941284+00', 'temporal', NULL, '2027-01-02 14:27:58.937578+00', false);
INSERT INTO z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 VALUES (3, 'dw.s.bulldozed', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.948272+00', 'temporal', NULL, '2027-01-02 14:27:58.945645+00', false);
INSERT INTO z_bollhav.dw_s_bulldozed_e4856a5ba55b4656 VALUES (2, 'dw.s.bulldozed', '2e4304ba-7078-44e1-a4c0-7bf3b8b12075', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '5534eb8e-f942-4f0c-aacb-2a2f183afd4e', '2027-01-02 14:27:59.42836+00', true);
INSERT INTO z_bollhav.dw_s_earlier_786b83074b959d49 VALUES (1, 'dw.s.earlier', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.98049+00', 'temporal', NULL, '2027-01-02 14:27:58.976948+00', false);
INSERT INTO z_bollhav.dw_s_earlier_786b83074b959d49 VALUES (2, 'dw.s.earlier', 'ed643b8c-a29e-4713-b952-ca74983f163c', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'error', NULL, NULL, 'temporal', '0911c14b-3eac-4ac0-9f8f-2f07f7b061be', '2027-01-02 14:27:59.537153+00', true);
INSERT INTO z_bollhav.dw_s_earlier_786b83074b959d49 VALUES (3, 'dw.s.earlier', 'ed643b8c-a29e-4713-b952-ca74983f163c', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '3e054af1-cc59-4b6d-b42c-4607d36a1634', '2027-01-02 14:27:59.540028+00', true);
INSERT INTO z_bollhav.dw_s_emptied_9260e3fab463d99e VALUES (1, 'dw.s.emptied', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.01569+00', 'temporal', NULL, '2027-01-02 14:27:59.007016+00', false);
INSERT INTO z_bollhav.dw_s_emptied_9260e3fab463d99e VALUES (3, 'dw.s.emptied', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.024478+00', 'temporal', NULL, '2027-01-02 14:27:59.021111+00', false);
INSERT INTO z_bollhav.dw_s_emptied_9260e3fab463d99e VALUES (2, 'dw.s.emptied', '476e71d5-a1c6-4670-a166-93cf85c24638', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'pending', NULL, NULL, 'temporal', NULL, NULL, true);
INSERT INTO z_bollhav.dw_s_failed_a07d5d4c364dea13 VALUES (1, 'dw.s.failed', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.804719+00', 'temporal', NULL, '2027-01-02 14:27:58.800117+00', false);
INSERT INTO z_bollhav.dw_s_failed_a07d5d4c364dea13 VALUES (2, 'dw.s.failed', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '11dacef9-cb9c-4f44-bf6b-9454745947f0', '2027-01-02 14:27:58.80559+00', false);
INSERT INTO z_bollhav.dw_s_failed_a07d5d4c364dea13 VALUES (3, 'dw.s.failed', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.818103+00', 'temporal', NULL, '2027-01-02 14:27:58.814839+00', false);
INSERT INTO z_bollhav.dw_s_follower_d5657a777b95305b VALUES (1, 'dw.s.follower', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.228495+00', 'temporal', NULL, '2027-01-02 14:27:59.222753+00', false);
INSERT INTO z_bollhav.dw_s_follower_d5657a777b95305b VALUES (2, 'dw.s.follower', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.233581+00', 'temporal', NULL, '2027-01-02 14:27:59.229409+00', false);
INSERT INTO z_bollhav.dw_s_follower_d5657a777b95305b VALUES (3, 'dw.s.follower', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.23856+00', 'temporal', NULL, '2027-01-02 14:27:59.234485+00', false);
INSERT INTO z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 VALUES (3, 'dw.s.killed', '417a09c7-ac25-4cc6-a643-58df81f3d61e', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'pending', NULL, NULL, 'temporal', NULL, NULL, false);
INSERT INTO z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 VALUES (1, 'dw.s.killed', '417a09c7-ac25-4cc6-a643-58df81f3d61e', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:58.627383+00', 'temporal', NULL, '2027-01-02 14:27:58.620064+00', false);
INSERT INTO z_bollhav.dw_s_killed_ef1b8c16a3b9eae4 VALUES (2, 'dw.s.killed', '417a09c7-ac25-4cc6-a643-58df81f3d61e', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'running', NULL, NULL, 'temporal', '0a32da40-512d-4116-90a0-6492a401a444', '2027-01-02 14:27:58.628167+00', false);
INSERT INTO z_bollhav.dw_s_killed_log_bbcc01fde95b61a9 VALUES (1, 'dw.s.killed_log', '7dbb51fd-b0d4-4723-932f-ce7f960be069', NULL, NULL, 'running', NULL, NULL, 'timeless', '2ddb2ce1-b8e9-4829-97a9-d17ab8962334', '2027-01-02 14:27:58.715405+00', false);
INSERT INTO z_bollhav.dw_s_killed_redo_4393af0ccadb560e VALUES (1, 'dw.s.killed_redo', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.093574+00', 'temporal', NULL, '2027-01-02 14:27:59.089197+00', false);
INSERT INTO z_bollhav.dw_s_killed_redo_4393af0ccadb560e VALUES (3, 'dw.s.killed_redo', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.102254+00', 'temporal', NULL, '2027-01-02 14:27:59.098725+00', false);
INSERT INTO z_bollhav.dw_s_killed_redo_4393af0ccadb560e VALUES (2, 'dw.s.killed_redo', '3e4a71ba-4d6d-414a-97a2-5a4ed6e8c481', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'running', NULL, NULL, 'temporal', 'd915a271-3df2-4e0a-8212-82e829fc3c8d', '2027-01-02 14:27:59.307921+00', true);
INSERT INTO z_bollhav.dw_s_reset_324117ee60bde530 VALUES (1, 'dw.s.reset', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.137056+00', 'temporal', NULL, '2027-01-02 14:27:59.132941+00', false);
INSERT INTO z_bollhav.dw_s_reset_324117ee60bde530 VALUES (3, 'dw.s.reset', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.145929+00', 'temporal', NULL, '2027-01-02 14:27:59.142347+00', false);
INSERT INTO z_bollhav.dw_s_reset_324117ee60bde530 VALUES (2, 'dw.s.reset', '8e7cf307-6cbf-48bc-92a1-0b9173ae282d', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'pending', NULL, NULL, 'temporal', NULL, NULL, true);
INSERT INTO z_bollhav.dw_s_restated_55bb3b626cb9a2aa VALUES (1, 'dw.s.restated', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.058032+00', 'temporal', NULL, '2027-01-02 14:27:59.052397+00', false);
INSERT INTO z_bollhav.dw_s_restated_55bb3b626cb9a2aa VALUES (3, 'dw.s.restated', '321f7473-dd98-47f4-b46c-02a84e8e197a', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.066918+00', 'temporal', NULL, '2027-01-02 14:27:59.063448+00', false);
INSERT INTO z_bollhav.dw_s_restated_55bb3b626cb9a2aa VALUES (2, 'dw.s.restated', '64e8edc8-f875-4f9e-87a1-700b21c24d09', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.700587+00', 'temporal', NULL, '2027-01-02 14:27:59.696682+00', true);
INSERT INTO z_bollhav.dw_s_torched_d1a7a7c80c73f79a VALUES (4, 'dw.s.torched', '30aedf9b-8d18-40ed-bc38-bed8f811a562', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.481343+00', 'temporal', NULL, '2027-01-02 14:27:59.475664+00', true);
INSERT INTO z_bollhav.dw_s_torched_d1a7a7c80c73f79a VALUES (5, 'dw.s.torched', '30aedf9b-8d18-40ed-bc38-bed8f811a562', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'error', NULL, NULL, 'temporal', '634b8b5e-52b3-43b0-943c-1f283c82e302', '2027-01-02 14:27:59.481959+00', true);
INSERT INTO z_bollhav.dw_s_torched_d1a7a7c80c73f79a VALUES (6, 'dw.s.torched', '30aedf9b-8d18-40ed-bc38-bed8f811a562', '2024-01-03 00:00:00+00', '2024-01-04 00:00:00+00', 'applied', NULL, '2027-01-02 14:27:59.488135+00', 'temporal', NULL, '2027-01-02 14:27:59.484651+00', true);
INSERT INTO z_bollhav.dw_s_unrefreshed_87e1f13da2155c86 VALUES (1, 'dw.s.unrefreshed', '9e85f1a7-641c-4064-8da1-f2434dadc8a0', NULL, NULL, 'error', NULL, NULL, 'timeless', '62a715e7-c853-409e-9942-c56d55aa7dfc', '2027-01-02 14:27:59.644108+00', true);
INSERT INTO z_bollhav.errors VALUES (1, 'dw.s.failed', '6532483e-96aa-4a33-b414-1aa9ae6036e3', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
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
', '2027-01-02 14:27:58.808124+00');
INSERT INTO z_bollhav.errors VALUES (2, 'dw.s.bulldozed', '2e4304ba-7078-44e1-a4c0-7bf3b8b12075', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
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
', '2027-01-02 14:27:59.430454+00');
INSERT INTO z_bollhav.errors VALUES (3, 'dw.s.torched', '30aedf9b-8d18-40ed-bc38-bed8f811a562', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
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
', '2027-01-02 14:27:59.483415+00');
INSERT INTO z_bollhav.errors VALUES (4, 'dw.s.earlier', 'ed643b8c-a29e-4713-b952-ca74983f163c', '2024-01-01 00:00:00+00', '2024-01-02 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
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
', '2027-01-02 14:27:59.538661+00');
INSERT INTO z_bollhav.errors VALUES (5, 'dw.s.earlier', 'ed643b8c-a29e-4713-b952-ca74983f163c', '2024-01-02 00:00:00+00', '2024-01-03 00:00:00+00', 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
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
', '2027-01-02 14:27:59.541255+00');
INSERT INTO z_bollhav.errors VALUES (6, 'dw.s.unrefreshed', '9e85f1a7-641c-4064-8da1-f2434dadc8a0', NULL, NULL, 'RuntimeError', 'the source is down', 'Traceback (most recent call last):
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
', '2027-01-02 14:27:59.646093+00');
INSERT INTO z_bollhav.format VALUES (1);
INSERT INTO z_bollhav.library VALUES ('dw.s.killed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_killed_ef1b8c16a3b9eae4', 'temporal', true, '{"tags": ["all", "dw", "dw.s.killed", "killed", "s", "s.killed"], "table": "killed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:58.591388+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.killed_log', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_killed_log_bbcc01fde95b61a9', 'timeless', true, '{"tags": ["all", "dw", "dw.s.killed_log", "killed", "killed_log", "log", "s", "s.killed_log"], "table": "killed_log", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:58.691474+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.failed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_failed_a07d5d4c364dea13', 'temporal', true, '{"tags": ["all", "dw", "dw.s.failed", "failed", "s", "s.failed"], "table": "failed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:58.770684+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.blocked', '{dw.s.failed}', '[]', 'TABLE', 'z_bollhav', 'dw_s_blocked_04fd414ea2f53152', 'temporal', true, '{"tags": ["all", "blocked", "dw", "dw.s.blocked", "s", "s.blocked"], "table": "blocked", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.failed", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:58.825957+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.bulldozed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_bulldozed_e4856a5ba55b4656', 'temporal', true, '{"tags": ["all", "bulldozed", "dw", "dw.s.bulldozed", "s", "s.bulldozed"], "table": "bulldozed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:58.905671+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.earlier', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_earlier_786b83074b959d49', 'temporal', true, '{"tags": ["all", "dw", "dw.s.earlier", "earlier", "s", "s.earlier"], "table": "earlier", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": null}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:58.956462+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.emptied', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_emptied_9260e3fab463d99e', 'temporal', true, '{"tags": ["all", "dw", "dw.s.emptied", "emptied", "s", "s.emptied"], "table": "emptied", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": false, "write_mode": "APPEND", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:58.987213+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.restated', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_restated_55bb3b626cb9a2aa', 'temporal', true, '{"tags": ["all", "dw", "dw.s.restated", "restated", "s", "s.restated"], "table": "restated", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:59.03105+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.killed_redo', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_killed_redo_4393af0ccadb560e', 'temporal', true, '{"tags": ["all", "dw", "dw.s.killed_redo", "killed", "killed_redo", "redo", "s", "s.killed_redo"], "table": "killed_redo", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:59.070144+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.reset', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_reset_324117ee60bde530', 'temporal', true, '{"tags": ["all", "dw", "dw.s.reset", "reset", "s", "s.reset"], "table": "reset", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:59.115156+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.torched', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_torched_d1a7a7c80c73f79a', 'temporal', true, '{"tags": ["all", "dw", "dw.s.torched", "s", "s.torched", "torched"], "table": "torched", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": false, "precision": null, "sensitive": false, "primary_key": true}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "UPSERT_NO_DELETE", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:59.148983+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.follower', '{dw.s.restated}', '[]', 'TABLE', 'z_bollhav', 'dw_s_follower_d5657a777b95305b', 'temporal', true, '{"tags": ["all", "dw", "dw.s.follower", "follower", "s", "s.follower"], "table": "follower", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": {"tz": "UTC", "size": 20000, "chunk": "@daily", "window": null, "lookback": null, "fixed_intervals": true}, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [{"name": "dw.s.restated", "contract": "encapsulate", "freshness": null, "deactivate_for_dev": false}], "repeatable": true, "write_mode": "RECREATE_PARTITION", "description": null, "first_window": "2024-01-01T00:00:00+00:00"}', '2027-01-02 14:27:59.188454+00');
INSERT INTO z_bollhav.library VALUES ('dw.s.unrefreshed', '{}', '[]', 'TABLE', 'z_bollhav', 'dw_s_unrefreshed_87e1f13da2155c86', 'timeless', true, '{"tags": ["all", "dw", "dw.s.unrefreshed", "s", "s.unrefreshed", "unrefreshed"], "table": "unrefreshed", "people": null, "schema": "s", "catalog": "dw", "columns": [{"name": "at", "type": "TIMESTAMPTZ", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}, {"name": "n", "type": "INTEGER", "scale": null, "length": null, "unique": false, "nullable": true, "precision": null, "sensitive": false, "primary_key": false}], "ungated": [], "batching": null, "contract": {"end": null, "begin": "2024-01-01T00:00:00+00:00"}, "database": "POSTGRES", "upstreams": [], "repeatable": true, "write_mode": "APPEND", "description": null, "first_window": null}', '2027-01-02 14:27:59.578031+00');
INSERT INTO z_bollhav.progress VALUES ('dw.s.killed', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:58.591388+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.killed_log', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', NULL, NULL, NULL, '2027-01-02 14:27:58.691474+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.failed', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:58.770684+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.blocked', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:58.825957+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.emptied', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:58.987213+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.reset', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:59.115156+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.follower', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:59.188454+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.killed_redo', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '3e4a71ba-4d6d-414a-97a2-5a4ed6e8c481', '2027-01-02 14:27:59.070144+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.bulldozed', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '2e4304ba-7078-44e1-a4c0-7bf3b8b12075', '2027-01-02 14:27:58.905671+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.torched', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '30aedf9b-8d18-40ed-bc38-bed8f811a562', '2027-01-02 14:27:59.148983+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.earlier', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:58.956462+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.unrefreshed', 'no windows', '{"0002-01-01 00:00:00+00","9998-01-01 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, NULL, '2027-01-02 14:27:59.578031+00', 0);
INSERT INTO z_bollhav.progress VALUES ('dw.s.restated', '0 0 * * * in UTC', '{"2024-01-01 00:00:00+00","2024-01-04 00:00:00+00"}', '2024-01-04 00:00:00+00', NULL, '64e8edc8-f875-4f9e-87a1-700b21c24d09', '2027-01-02 14:27:59.03105+00', 0);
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
