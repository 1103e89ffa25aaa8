package org.countersign.app.git;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.ignore.FastIgnoreRule;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.jspecify.annotations.Nullable;

/** The base commit's .gitignore files that bear on one folder. Names match byte by byte. */
record IgnoreRules(@Nullable IgnoreRules outer, String folder, IgnoreNode node) {
  static final IgnoreRules NONE = new IgnoreRules(null, "", new IgnoreNode());
  private static final int LARGEST_FILE = 4 << 20;
  private static final String BOM = Names.raw("\ufeff");

  /** The rules inside a folder, given what the base has there. */
  IgnoreRules enter(Trees trees, String inner, Map<String, Entry> inBase) throws IOException {
    Entry file = inBase.get(".gitignore");
    if (file == null || !file.isFile() || trees.size(file) > LARGEST_FILE) {
      return this;
    }
    String text = Names.raw(trees.bytes(file));
    List<FastIgnoreRule> rules =
        text.substring(text.startsWith(BOM) ? BOM.length() : 0)
            .lines()
            .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.equals("/"))
            .map(FastIgnoreRule::new)
            .filter(rule -> !rule.isEmpty())
            .toList();
    return new IgnoreRules(this, inner, new IgnoreNode(rules));
  }

  boolean covers(String path, boolean isFolder) {
    for (IgnoreRules rules = this; rules != null; rules = rules.outer) {
      String relative = rules.folder.isEmpty() ? path : path.substring(rules.folder.length() + 1);
      Boolean ignored = rules.node.checkIgnored(relative, isFolder);
      if (ignored != null) {
        return ignored;
      }
    }
    return false;
  }
}
