package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jgit.attributes.Attribute;
import org.eclipse.jgit.attributes.AttributesNode;
import org.eclipse.jgit.attributes.AttributesRule;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** What a tree's .gitattributes files say of a path. */
final class Attributes {
  private static final int LARGEST_FILE = 1 << 20;
  private static final String MACRO = "[attr]";
  private static final String BOM = Names.raw("\ufeff");

  private final Trees trees;
  private final List<AttributesRule> local;
  private final Map<ObjectId, List<AttributesRule>> parsed = new HashMap<>();

  Attributes(Trees trees) throws IOException {
    this(trees, "");
  }

  /** {@code local} is the text of info/attributes, which outranks the tree's own. */
  Attributes(Trees trees, String local) throws IOException {
    this.trees = trees;
    this.local = parse(local.getBytes(UTF_8));
  }

  /** If not, no path need be asked about. */
  boolean mentionLfs(List<Trees.Leaf> leaves) throws IOException {
    for (Trees.Leaf leaf : leaves) {
      Entry file = leaf.entry();
      if (leaf.path().endsWith(".gitattributes")
          && file.isFile()
          && trees.size(file) <= LARGEST_FILE
          && Names.raw(trees.bytes(file)).contains("filter=lfs")) {
        return true;
      }
    }
    return false;
  }

  boolean givesToLfs(ObjectId tree, String path) throws IOException {
    return "lfs".equals(of(tree, path).get("filter"));
  }

  Map<String, String> of(ObjectId tree, String path) throws IOException {
    Map<String, List<Attribute>> macros = new HashMap<>();
    macros.put("binary", List.of(new Attribute("text", Attribute.State.UNSET)));
    for (AttributesRule rule : Stream.concat(rules(tree).stream(), local.stream()).toList()) {
      if (rule.getPattern().startsWith(MACRO)) {
        macros.put(rule.getPattern().substring(MACRO.length()), rule.getAttributes());
      }
    }
    Map<String, String> set = new HashMap<>();
    ObjectId folder = tree;
    String rest = path;
    for (String name : path.split("/", -1)) {
      match(rules(folder), rest, macros, set);
      folder = Entry.tree(trees.read(folder).get(name));
      rest = rest.substring(rest.indexOf('/') + 1);
    }
    match(local, path, macros, set);
    return set;
  }

  private static void match(
      List<AttributesRule> rules,
      String path,
      Map<String, List<Attribute>> macros,
      Map<String, String> set) {
    for (AttributesRule rule : rules) {
      if (!rule.getPattern().startsWith(MACRO) && rule.isMatch(Names.shown(path), false)) {
        assign(rule.getAttributes(), macros, set);
      }
    }
  }

  private static void assign(
      List<Attribute> attributes, Map<String, List<Attribute>> macros, Map<String, String> set) {
    for (Attribute attribute : attributes) {
      switch (attribute.getState()) {
        case UNSPECIFIED -> set.remove(attribute.getKey());
        case UNSET -> set.put(attribute.getKey(), "false");
        case CUSTOM -> set.put(attribute.getKey(), attribute.getValue());
        case SET -> {
          set.put(attribute.getKey(), "true");
          Map<String, List<Attribute>> others = new HashMap<>(macros);
          assign(
              Objects.requireNonNullElse(others.remove(attribute.getKey()), List.of()),
              others,
              set);
        }
      }
    }
  }

  private List<AttributesRule> rules(@Nullable ObjectId folder) throws IOException {
    Entry file = trees.read(folder).get(".gitattributes");
    if (file == null || !file.isFile() || trees.size(file) > LARGEST_FILE) {
      return List.of();
    }
    List<AttributesRule> rules = parsed.get(file.id());
    if (rules == null) {
      rules = parse(trees.bytes(file));
      parsed.put(file.id(), rules);
    }
    return rules;
  }

  private static List<AttributesRule> parse(byte[] text) throws IOException {
    AttributesNode node = new AttributesNode();
    node.parse(new ByteArrayInputStream(Names.bytes(Names.raw(text).replaceFirst("^" + BOM, ""))));
    return node.getRules();
  }
}
