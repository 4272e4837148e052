-- What it takes to drop a table or a view and make it again. $1 is its quoted name.

-- name: dependants
-- The views that are built on it, each after those that it reads: options, query, and whether it can be made again.
WITH RECURSIVE reader (oid, depth) AS (
    SELECT $1::text::regclass::oid, 0
    UNION
    SELECT ev_class, depth + 1
    FROM reader JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = reader.oid
         JOIN pg_rewrite ON classid = 'pg_rewrite'::regclass AND pg_rewrite.oid = objid
    WHERE ev_class <> reader.oid AND depth < 100
)
SELECT nspname::text, relname::text, coalesce('WITH (' || array_to_string(reloptions, ', ') || ')', ''),
       pg_get_viewdef(pg_class.oid),
       relkind = 'v' AND NOT relhastriggers AND (SELECT count(*) FROM pg_rewrite WHERE ev_class = pg_class.oid) = 1
FROM (SELECT oid, max(depth) AS depth FROM reader WHERE depth > 0 GROUP BY oid) AS found
     JOIN pg_class USING (oid) JOIN pg_namespace ON pg_namespace.oid = relnamespace
ORDER BY depth

-- name: rights
-- The statements that give back its comments, its grants and, last of all, its owner.
WITH relation AS (
    SELECT pg_class.oid, format('%I.%I', nspname, relname) AS name, relacl, relowner,
           CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END AS kind
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE pg_class.oid = $1::text::regclass
), granted AS (
    SELECT name, '' AS columns, (aclexplode(relacl)).* FROM relation
    UNION ALL
    SELECT name, format('(%I)', attname), (aclexplode(attacl)).* FROM relation JOIN pg_attribute ON attrelid = relation.oid
    WHERE NOT attisdropped
)
SELECT statement FROM (
    SELECT 1, format('COMMENT ON %s %s IS %L', kind, name, obj_description(oid, 'pg_class')) FROM relation
    WHERE obj_description(oid, 'pg_class') IS NOT NULL
    UNION ALL
    SELECT 1, format('COMMENT ON COLUMN %s.%I IS %L', name, attname, col_description(attrelid, attnum))
    FROM relation JOIN pg_attribute ON attrelid = relation.oid WHERE col_description(attrelid, attnum) IS NOT NULL AND attnum > 0
    UNION ALL
    SELECT 2, format('GRANT %s %s ON %s TO %s%s', privilege_type, columns, name,
                     CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                     CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
    FROM granted
    UNION ALL
    SELECT 3, format('ALTER %s %s OWNER TO %s', kind, name, relowner::regrole) FROM relation
    WHERE pg_get_userbyid(relowner) <> current_user
) AS statements (place, statement)
ORDER BY place
