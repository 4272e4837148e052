-- What the backend asks Postgres's catalog. It reads the tables, not to_regclass(), whose cache can lag behind
-- a transaction that another worker committed while we waited for its lock.

-- name: describe
-- Schema $1, name $2; $3 is the constraint that marks a table as ours.
SELECT c.relkind IN ('v', 'm'),
       (SELECT coalesce(json_agg(json_build_array(
                   attname, format_type(atttypid, atttypmod), NOT attnotnull, atthasdef OR attidentity <> ''
               ) ORDER BY attnum), '[]')
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
       (SELECT coalesce(json_agg(ARRAY(
                   SELECT attname FROM pg_attribute
                   WHERE attrelid = c.oid AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])
               )), '[]')
        FROM pg_index WHERE indrelid = c.oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL),
       ARRAY(SELECT (SELECT relname::text FROM pg_class WHERE oid = indexrelid) FROM pg_index WHERE indrelid = c.oid),
       EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND conname = $3)
FROM pg_class c
WHERE c.relname = $2 AND c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1)

-- name: grants
-- The statements that give back the rights on relation $1.
SELECT format('GRANT %s ON %s TO %s%s', privilege_type, c.oid::regclass,
              CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
              CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
FROM pg_class c, aclexplode(c.relacl)
WHERE c.oid = $1::text::regclass

-- name: dependants_outside
-- What lives outside the schemas $1 and depends on something in them, so that CASCADE would drop it.
SELECT DISTINCT dependant.type || ' ' || dependant.identity
FROM pg_depend d,
     pg_identify_object(d.refclassid, d.refobjid, 0) AS inside,
     pg_identify_object(d.classid, d.objid, d.objsubid) AS dependant,
     pg_identify_object_as_address(d.classid, d.objid, d.objsubid) AS address
WHERE d.deptype = 'n' AND d.refobjid >= 16384
  AND inside.schema IN (SELECT quote_ident(name) FROM unnest($1::text[]) AS name)
  AND address.object_names[1] <> ALL ($1::text[])

-- name: result_types
-- The types that the result columns with type oids $1 and modifiers $2 have.
SELECT format_type(type, modifier) FROM unnest($1::oid[], $2::int[]) AS result (type, modifier)
