CREATE SCHEMA s;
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
INSERT INTO s.z_bollhav_receipts VALUES ('92b60bebb34aa435', 'claim:78639495-e2bd-4fa8-95ad-b021314bb698', 1704067200000000, 1704153600000000, 1798900078625345);
INSERT INTO s.z_bollhav_receipts VALUES ('92b60bebb34aa435', 'claim:0a32da40-512d-4116-90a0-6492a401a444', 1704153600000000, 1704240000000000, 1798900078630103);
INSERT INTO s.z_bollhav_receipts VALUES ('5a06eab978735f8a', 'claim:2ddb2ce1-b8e9-4829-97a9-d17ab8962334', -62104060800000000, 253339228800000000, 1798900078720403);
INSERT INTO s.z_bollhav_receipts VALUES ('ae2e2cd1250bc764', 'applied', 1704067200000000, 1704153600000000, 1798900078823253);
INSERT INTO s.z_bollhav_receipts VALUES ('ae2e2cd1250bc764', 'applied', 1704240000000000, 1704326400000000, 1798900078823451);
INSERT INTO s.z_bollhav_receipts VALUES ('26b50e68b012edbe', 'applied', 1704067200000000, 1704153600000000, 1798900078860854);
INSERT INTO s.z_bollhav_receipts VALUES ('26b50e68b012edbe', 'applied', 1704240000000000, 1704326400000000, 1798900078861065);
INSERT INTO s.z_bollhav_receipts VALUES ('49cbe5fc72d00866', 'applied', 1704067200000000, 1704326400000000, 1798900078953483);
INSERT INTO s.z_bollhav_receipts VALUES ('a2f9a113369eb31c', 'applied', 1704240000000000, 1704326400000000, 1798900078984915);
INSERT INTO s.z_bollhav_receipts VALUES ('ff58ddb28fa08fdd', 'applied', 1704067200000000, 1704326400000000, 1798900079028937);
INSERT INTO s.z_bollhav_receipts VALUES ('9c310cd65b82ad72', 'claim:d915a271-3df2-4e0a-8212-82e829fc3c8d', 1704153600000000, 1704240000000000, 1798900079313690);
ALTER TABLE ONLY s.torched
    ADD CONSTRAINT torched_pkey PRIMARY KEY (at);
ALTER TABLE ONLY s.z_bollhav_receipts
    ADD CONSTRAINT z_bollhav_receipts_pkey PRIMARY KEY (target, scope, since_us);
CREATE INDEX follower_window_8e93370b ON s.follower USING btree (at);
CREATE INDEX killed_redo_window_eb79138b ON s.killed_redo USING btree (at);
CREATE INDEX reset_window_2e5f82b9 ON s.reset USING btree (at);
CREATE INDEX restated_window_5ab60c12 ON s.restated USING btree (at);
