package org.countersign.app.keys;

import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;

/** Moves the rows of one table under the newest wrapping keys. */
public final class Rewrap {
  /** What a row's value was wrapped for. */
  public record Binding(KeyPurpose purpose, String context) {}

  private record Found(Wrapped wrapped, Binding binding) {}

  private Rewrap() {}

  /**
   * The table has {@code key_id} and this column. A row that changes meanwhile is left as it then
   * is.
   */
  public static void table(
      Tx tx, WrappingKeys keys, String table, String column, Tx.Row<Binding> binding) {
    for (Found row :
        tx.list(
            "select * from " + table,
            each ->
                new Found(
                    new Wrapped(each.getString("key_id"), each.getBytes(column)),
                    binding.read(each)))) {
      KeyPurpose purpose = row.binding().purpose();
      String context = row.binding().context();
      try {
        Wrapped anew = keys.wrap(purpose, keys.unwrap(purpose, row.wrapped(), context), context);
        tx.update(
            "update %1$s set (key_id, %2$s) = (?, ?) where %2$s = ?".formatted(table, column),
            anew.keyId(),
            anew.bytes(),
            row.wrapped().bytes());
      } catch (Refusal refusal) {
        // One damaged row must not keep the others under an old key. It still names that key.
        if (!refusal.code().equals("wrapped-value-altered")) {
          throw refusal;
        }
      }
    }
  }
}
