package org.countersign.core.file;

import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file that is handed in, with its content in one of two ways.
 *
 * @param name in a repository, its path
 * @param data the content in base64, for a file that fits into the request
 * @param upload the id under which its parts were sent
 */
public record NewFile(String name, @Nullable String data, @Nullable UUID upload) {
  public static NewFile of(String name, byte[] content) {
    return new NewFile(name, Base64.getEncoder().encodeToString(content), null);
  }

  public NewFile named(String other) {
    return new NewFile(other, data, upload);
  }
}
