package org.countersign.app.git;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** Tells where git would not check a blob out as it is: filters, encodings and line endings. */
final class Conversions {

  private final Config config;
  private final Attributes attributes;

  Conversions(Trees trees, LocalRepository remote) throws IOException {

    this.config = remote.config();
    this.attributes =
        new Attributes(trees, LocalRepository.line(remote.common().resolve("info/attributes")));
  }

  boolean apply(ObjectId tree, String path, @Nullable Entry entry) throws IOException {
    if (entry == null || !entry.isFile()) {
      return entry != null && entry.isLink() && !config.getBoolean("core", "symlinks", true);
    }
    Map<String, String> set = attributes.of(tree, path);
    if (Stream.of("filter", "ident", "working-tree-encoding")
        .anyMatch(key -> !set.getOrDefault(key, "false").equals("false"))) {
      return true;
    }
    String text = set.getOrDefault("text", set.get("crlf"));
    if ("false".equals(text)) {
      return false;
    }
    if (set.containsKey("eol")) {
      return "crlf".equals(set.get("eol"));
    }
    String autocrlf = config.getString("core", null, "autocrlf");
    return (!"input".equalsIgnoreCase(autocrlf) && config.getBoolean("core", "autocrlf", false))
        || (text != null && "crlf".equalsIgnoreCase(config.getString("core", null, "eol")));
  }
}
