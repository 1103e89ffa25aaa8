package org.countersign.cli.imports;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.file.FilePart;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.text.Sizes;

/** Sends an export that does not fit into one request, part by part. */
final class LargeExport {
  static final Duration PATIENCE = Duration.ofHours(6);

  private LargeExport() {}

  /** An archive is left to the way that all tools' files take. */
  static boolean is(Path file) {
    return file.toFile().length() > ImportOrder.MOST_BYTES / 2
        && Files.isRegularFile(file)
        && !file.toString().matches("(?is).*\\.(zip|tar|tgz|gz)");
  }

  /** Returns the order that imports what was sent. */
  static ImportOrder send(Invocation invocation, String name, boolean dryRun) {
    Path file = invocation.resolve(name);
    UUID upload = UUID.randomUUID();
    ApiClient api = ApiClient.of(invocation);
    try (InputStream in = Files.newInputStream(file)) {
      long size = Files.size(file);
      TeamExport.requireFits(size);
      invocation.output().progress("Sending %s.".formatted(Sizes.rounded(size)));
      for (int position = 0; (long) position * FilePart.BYTES < size; position++) {
        byte[] part = in.readNBytes(FilePart.BYTES);
        api.post(
            "/export-parts",
            new FilePart(upload, position, Base64.getEncoder().encodeToString(part)));
      }
    } catch (IOException e) {
      throw UserFiles.unreadable(name, e);
    }
    invocation.output().progress("The server checks and imports it, which can take a while.");
    return ImportOrder.ofParts(String.valueOf(file.getFileName()), upload, dryRun);
  }
}
