package org.countersign.core.pack;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Named;
import org.countersign.core.team.Role;

/**
 * One of the pack's skills.
 *
 * @param roles those whose every prompt holds it
 */
public record Skill(String name, List<Role> roles, String text) {
  private static final Pattern HEAD = Pattern.compile("---\\Rfor: \\[(.*)]\\R---\\R");

  /** As {@link #parse} reads it. */
  String file() {
    return roles.isEmpty()
        ? text
        : "---\nfor: " + roles.stream().map(Role::word).toList() + "\n---\n" + text;
  }

  static Skill parse(String name, String file) {
    Matcher head = HEAD.matcher(file);
    if (!head.lookingAt()) {
      return new Skill(name, List.of(), file);
    }
    List<Role> roles =
        Arrays.stream(head.group(1).split(","))
            .map(word -> Named.parse(Role.class, word.strip()).orElseThrow())
            .toList();
    return new Skill(name, roles, file.substring(head.end()));
  }
}
