CREATE SCHEMA s;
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
INSERT INTO s.log VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.log VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.mart VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.mart VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.mart VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.replaces VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.replaces VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.replaces VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.ungated VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.ungated VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.ungated VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.upserts VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.upserts VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.upserts VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.z_bollhav_receipts VALUES ('c3baae5b3212ef85', 'run:1c8a31a6d689a10c', -62104060800000000, 253339228800000000, 1798900080015434);
INSERT INTO s.z_bollhav_receipts VALUES ('c3baae5b3212ef85', 'run:d696b2e927d60c4d', -62104060800000000, 253339228800000000, 1798900080100725);
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'landed', 1704067200000000, 1704326400000000, 1798900080151133);
INSERT INTO s.z_bollhav_receipts VALUES ('15ac0b695e1091dc', 'landed', 1704067200000000, 1704326400000000, 1798900080155662);
INSERT INTO s.z_bollhav_receipts VALUES ('c3baae5b3212ef85', 'run:40139e7ac92c688f', -62104060800000000, 253339228800000000, 1798900080166762);
INSERT INTO s.z_bollhav_receipts VALUES ('d52cc95ca2e326e5', 'landed', 1704067200000000, 1704326400000000, 1798900080186259);
ALTER TABLE ONLY s.upserts
    ADD CONSTRAINT upserts_pkey PRIMARY KEY (at);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
CREATE INDEX gated_window_a55d38e4 ON s.gated USING btree (at);
CREATE INDEX late_window_1dbdba64 ON s.late USING btree (at);
CREATE INDEX replaces_window_40291de8 ON s.replaces USING btree (at);
