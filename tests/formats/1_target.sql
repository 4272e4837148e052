CREATE SCHEMA s;
CREATE TABLE s.appends (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.late (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.once (
    at timestamp with time zone,
    n integer,
    CONSTRAINT z_bollhav_made_this CHECK (true)
);
CREATE TABLE s.stateless (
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
INSERT INTO s.appends VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.appends VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.appends VALUES ('2024-01-04 00:00:00+00', 1);
INSERT INTO s.late VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.late VALUES ('2024-01-03 00:00:00+00', 1);
INSERT INTO s.once VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.stateless VALUES ('2024-01-01 00:00:00+00', 1);
INSERT INTO s.stateless VALUES ('2024-01-02 00:00:00+00', 1);
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'claim:ceba20d6-8d15-46e5-9738-7c85c33c7954', 1704326400000000, 1704412800000000, 1798884478115545);
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'applied', 1704067200000000, 1704153600000000, 1798884478117161);
INSERT INTO s.z_bollhav_receipts VALUES ('e679d7d3a48b12ff', 'applied', 1704240000000000, 1704326400000000, 1798884478117228);
INSERT INTO s.z_bollhav_receipts VALUES ('6ff89aaf69ce5bcb', 'landed', 1704067200000000, 1704240000000000, 1798884478166196);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
CREATE INDEX late_window_f444410b ON s.late USING btree (at);
