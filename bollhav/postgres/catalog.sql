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
               ) ORDER BY NOT indisprimary, indnkeyatts), '[]')
        FROM pg_index WHERE indrelid = c.oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL),
       ARRAY(SELECT (SELECT relname::text FROM pg_class WHERE oid = indexrelid) FROM pg_index WHERE indrelid = c.oid),
       EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND conname = $3),
       -- A foreign key puts triggers on the table that it refers to, and looking for those first saves a scan.
       CASE WHEN c.relhastriggers THEN ARRAY(
           SELECT DISTINCT conrelid::regclass::text FROM pg_constraint
           WHERE confrelid = c.oid AND conrelid <> c.oid AND confdeltype IN ('c', 'n', 'd')
       ) ELSE '{}' END,
       c.relrowsecurity AND row_security_active(c.oid),
       c.relrowsecurity AND EXISTS (
           SELECT FROM pg_policy, unnest(polroles) AS role
           WHERE polrelid = c.oid AND polpermissive AND polcmd IN ('d', '*') AND (role = 0 OR pg_has_role(role, 'USAGE'))
       ),
       ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
             WHERE indrelid = c.oid AND indisvalid AND indpred IS NULL)
FROM pg_class c
WHERE c.relname = $2 AND c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1)

-- name: exists
SELECT 1 FROM pg_class WHERE relname = $2 AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1)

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

-- name: tables_in
-- The tables in the schemas $1, except those named like $2. The library comes first, so that it names none that is gone.
SELECT format('%I.%I', nspname, relname) FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = ANY ($1::text[]) AND relkind IN ('r', 'p') AND relname NOT LIKE $2
ORDER BY relname <> 'library'

-- name: open_transactions
-- Other clients' transactions that have written, or are so young that they may yet. Ours write no source.
-- Only a role's own show when they began, unless it has pg_read_all_stats. The others count if they write a table in $1.
SELECT pid, xact_start, backend_xid::text FROM pg_stat_activity AS activity
WHERE datname = current_database() AND pid <> pg_backend_pid() AND application_name <> 'bollhav'
  AND CASE WHEN xact_start IS NOT NULL
      THEN backend_type = 'client backend' AND (backend_xid IS NOT NULL OR xact_start > now() - interval '10 minutes')
      ELSE backend_xid IS NOT NULL AND EXISTS (
          SELECT FROM pg_locks, unnest($1::text[]) AS name
          WHERE pg_locks.pid = activity.pid AND mode = 'RowExclusiveLock' AND relation = to_regclass(name)
      ) END

-- name: schemas_with
-- The schemas in which the role may read a table named $1.
SELECT nspname::text FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relname = $1 AND has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(pg_class.oid, 'SELECT')
ORDER BY nspname

-- name: relations_in
-- The tables and views of schema $1, also those that the role may not read.
SELECT relname::text FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = $1 AND relkind IN ('r', 'p', 'v', 'm', 'f')
