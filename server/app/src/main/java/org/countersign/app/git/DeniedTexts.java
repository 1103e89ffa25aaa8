package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.mask.SecretMask;

/** Masks what the files that a bot may not read say, where others quote them to it. */
final class DeniedTexts {
  private static final int MOST_FILES = 200;
  private static final int LARGEST_FILE = 16 * 1024;
  private static final int MOST_BYTES = 64 * 1024;
  private static final Pattern SETTING =
      Pattern.compile("(?m)^[^=:\\n]{1,200}+[=:][ \\t\"']*+([^\\r\\n\"']++)");

  private DeniedTexts() {}

  static SecretMask of(Contents contents, Sight sight) throws IOException {
    Trees trees = contents.trees();
    List<Map.Entry<String, String>> texts = new ArrayList<>();
    int files = 0;
    long room = MOST_BYTES;
    for (Trees.Leaf leaf : trees.leaves(trees.of(sight.realCommit()))) {
      if (leaf.entry().isFile()
          && sight.paths().denyRead().allowsItOrAFolderOf(Names.shown(leaf.path()))
          && contents.size(leaf.entry()) <= Math.min(LARGEST_FILE, room)
          && !contents.lacks(leaf.entry())
          && ++files <= MOST_FILES) {
        room -= contents.size(leaf.entry());
        String text = new String(contents.bytes(leaf.entry()), UTF_8);
        Stream.concat(Stream.of(text), SETTING.matcher(text).results().map(found -> found.group(1)))
            .forEach(part -> texts.add(Map.entry("of a denied file", part)));
      }
    }
    return new SecretMask(texts);
  }
}
