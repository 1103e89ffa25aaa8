package org.countersign.app.audit;

import java.io.IOException;
import java.io.OutputStream;

/** A file that the caller was allowed to have, and that is made while it is sent. */
@FunctionalInterface
public interface Download {
  void writeTo(OutputStream out) throws IOException;
}
