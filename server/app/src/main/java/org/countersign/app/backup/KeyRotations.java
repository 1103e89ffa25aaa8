package org.countersign.app.backup;

import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.Rewrapping;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.backup.MasterKeys;
import org.countersign.core.ledger.Chains;

/** Rotates the wrapping keys. It deletes none, so it can be cut short and repeated at any point. */
@Service
public final class KeyRotations {
  /** A query for each column that names a key: by its id, or as the start of a seal. */
  private static final String COLUMNS =
      """
      select format('select distinct split_part(%I, '':'', 1), %L from %I.%I', column_name, table_name, table_schema, table_name)
      from information_schema.columns
      where table_schema in ('countersign', 'directory') and data_type = 'text' and column_name ~ '(key_id|seal)$'
      """;

  private final Database database;
  private final WrappingKeys keys;
  private final Instance<Rewrapping> holders;
  private final Operators operators;
  private final OperatorsLedgers ledgers;

  @Inject
  KeyRotations(
      Database database,
      WrappingKeys keys,
      Instance<Rewrapping> holders,
      Operators operators,
      OperatorsLedgers ledgers) {
    this.database = database;
    this.keys = keys;
    this.holders = holders;
    this.operators = operators;
    this.ledgers = ledgers;
  }

  public MasterKeys list(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    Map<String, Set<String>> tables = new HashMap<>();
    List<String> queries = database.inDirectory(tx -> tx.list(COLUMNS, row -> row.getString(1)));
    String all = String.join(" union ", queries);
    for (UUID organisation : database.inDirectory(Gaps::tenants)) {
      database
          .call(
              organisation,
              tx ->
                  tx.list(
                      all, row -> Map.entry(String.valueOf(row.getString(1)), row.getString(2))))
          .forEach(use ->
              tables.computeIfAbsent(use.getKey(), _ -> new TreeSet<>()).add(use.getValue()));
    }
    List<MasterKeys.MasterKey> found = new ArrayList<>();
    for (KeyPurpose purpose : KeyPurpose.values()) {
      List<String> ids = keys.ids(purpose);
      for (String id : ids) {
        found.add(
            new MasterKeys.MasterKey(
                purpose.word(),
                id,
                id.equals(ids.getLast()),
                List.copyOf(tables.getOrDefault(id, Set.of()))));
      }
    }
    return new MasterKeys(keys.areShared(), found);
  }

  /** Replicas make no key: the operator has added the new ones to their Secrets. */
  public synchronized MasterKeys rotate(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    Map<String, String> current = new TreeMap<>();
    for (KeyPurpose purpose : KeyPurpose.values()) {
      try {
        keys.advance(purpose);
      } catch (IOException e) {
        throw Refusal.unavailable(
            "wrapping-key-unwritable",
            "A new wrapping key cannot be kept: %s.".formatted(e),
            "Check the folder's owner and the free space on its disk.",
            e);
      }
      keys.ids(purpose).forEach(id -> current.put(purpose.word(), id));
    }
    for (UUID organisation : database.inDirectory(Gaps::tenants)) {
      holders.forEach(holder -> database.run(organisation, holder::rewrap));
    }
    ledgers.forEach(team ->
        team.ledger()
            .append(
                Chains.ORGANISATION,
                "wrapping-keys-rotated",
                caller.actor(),
                Map.of("keys", current)));
    return list(caller);
  }
}
