package org.countersign.app.store;

import java.sql.SQLException;

/** The database did not do what was asked. The transaction is rolled back. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StoreException(SQLException cause) {
    super(cause.getMessage(), cause);
  }
}
