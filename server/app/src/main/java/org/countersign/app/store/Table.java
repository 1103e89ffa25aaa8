package org.countersign.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/**
 * A table as the catalogue has it, so that no list of them needs keeping.
 *
 * @param name with its schema, and quoted where need be
 * @param columns those that hold data of their own, joined by commas
 * @param byTenant whether it is under row-level security
 * @param hidesMore whether a policy could keep rows even from their own organisation
 */
record Table(String name, String columns, boolean byTenant, boolean hidesMore) {
  /** Of {@code pg_class c}: the tables that hold the installation's state. */
  static final String OURS =
      "c.relnamespace::regnamespace::text in ('countersign', 'directory') and c.relkind = 'r' and c.relname <> 'flyway_schema_history'";

  static List<Table> all(Tx tx) {
    return tx.list(
        """
        select format('%%s.%%I', c.relnamespace::regnamespace, c.relname),
               (select string_agg(quote_ident(attname), ',' order by attname) from pg_attribute
                where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = ''),
               c.relrowsecurity,
               c.relrowsecurity
                 and (not exists (select from pg_policy where polrelid = c.oid and polname = 'tenant')
                   or exists (select from pg_policy where polrelid = c.oid and not polpermissive and polcmd in ('r', '*')))
        from pg_class c where %s order by 1
        """
            .formatted(OURS),
        row -> new Table(row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4)));
  }

  /** Its part of a backup, which is the line of columns and then the rows as COPY writes them. */
  String part() {
    return "tables/" + name;
  }

  byte[] heading() {
    return (columns + "\n").getBytes(UTF_8);
  }
}
