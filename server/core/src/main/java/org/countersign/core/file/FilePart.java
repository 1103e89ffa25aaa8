package org.countersign.core.file;

import java.util.UUID;

/** A piece of a file, in base64. The sender chooses {@code upload}, and counts from 0. */
public record FilePart(UUID upload, int position, String data) {
  public static final int BYTES = 1 << 20;
}
