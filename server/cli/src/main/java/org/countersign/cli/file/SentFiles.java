package org.countersign.cli.file;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.FileNames;
import org.countersign.core.file.FilePart;
import org.countersign.core.file.NewFile;
import tools.jackson.databind.JsonNode;

/** Sends the user's files in parts, for the request that then uses them. */
public record SentFiles(Invocation invocation, ApiClient api, String team) {
  /**
   * Sends none unless all are within the limits, and takes them back if the use is refused.
   *
   * @param naming gives each the name that it has on the server, from its own
   */
  public <T> T use(
      List<String> paths, UnaryOperator<String> naming, Function<List<NewFile>, T> request) {
    FileLimits.requireCount(paths.size());
    List<NewFile> files = new ArrayList<>();
    List<byte[]> contents = new ArrayList<>();
    long total = 0;
    for (String path : paths) {
      if (path.equals("-")) {
        throw Refusal.badInput(
            "usage",
            "A file needs a name, so it cannot come from standard input.",
            "Save it first.");
      }
      byte[] content = new UserFiles(invocation).start(path, FileLimits.FILE_BYTES + 1);
      total += content.length;
      FileLimits.requireSize(path, content.length, total);
      contents.add(content);
      files.add(new NewFile(naming.apply(FileNames.last(path)), null, UUID.randomUUID()));
    }
    try {
      for (int at = 0; at < files.size(); at++) {
        send(Objects.requireNonNull(files.get(at).upload()), contents.get(at));
      }
      return request.apply(files);
    } catch (Refusal refusal) {
      try {
        files.forEach(file ->
            api.post(
                route("discard"),
                Map.of("upload", Objects.requireNonNull(file.upload())),
                JsonNode.class));
      } catch (Refusal alsoRefused) {
        refusal.addSuppressed(alsoRefused);
      }
      throw refusal;
    }
  }

  private void send(UUID upload, byte[] content) {
    for (int from = 0; from == 0 || from < content.length; from += FilePart.BYTES) {
      byte[] part =
          Arrays.copyOfRange(content, from, Math.min(content.length, from + FilePart.BYTES));
      api.post(
          route("parts"),
          new FilePart(upload, from / FilePart.BYTES, Base64.getEncoder().encodeToString(part)),
          JsonNode.class);
    }
  }

  private String route(String last) {
    return ApiClient.path("/teams/%s/files/%s", team, last);
  }
}
