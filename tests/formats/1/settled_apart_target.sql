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
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'applied', 1704067200000000, 1704326400000000, 1798900078086467);
INSERT INTO s.z_bollhav_receipts VALUES ('15ac0b695e1091dc', 'applied', 1704067200000000, 1704326400000000, 1798900078102720);
INSERT INTO s.z_bollhav_receipts VALUES ('d52cc95ca2e326e5', 'applied', 1704067200000000, 1704326400000000, 1798900078179501);
ALTER TABLE ONLY s.upserts
    ADD CONSTRAINT upserts_pkey PRIMARY KEY (at);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
CREATE INDEX gated_window_f3825bff ON s.gated USING btree (at);
CREATE INDEX late_window_5b63be02 ON s.late USING btree (at);
CREATE INDEX replaces_window_b9829368 ON s.replaces USING btree (at);
