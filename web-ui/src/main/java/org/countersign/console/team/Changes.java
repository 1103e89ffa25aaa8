package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.dom.Element;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.countersign.app.team.Proposal;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.Json;
import org.countersign.core.team.Applied;
import org.countersign.core.team.Difference;
import org.countersign.core.team.TeamDocument;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The difference that a proposal makes, and whether it widens anything. */
final class Changes {
  private Changes() {}

  /** {@code labels} names a value as its field does. */
  static Div of(
      Proposal proposal, Function<List<String>, Optional<String>> labels, Set<String> secrets) {
    Applied effect = proposal.effect();
    Div all = Boxes.stack();
    if (!effect.widens().isEmpty() || !secrets.isEmpty()) {
      all.add(
          Tone.WARNING.notice(
              t("This widens what the team may do"),
              Texts.prose(
                  t(
                      "It takes effect once it is approved. If you are alone in the team, saving approves it."))));
    } else if (effect.changed() && !effect.created()) {
      all.add(
          Tone.GOOD.notice(t("This widens nothing"), Texts.prose(t("It takes effect at once."))));
    }
    if (!proposal.overwrites().isEmpty()) {
      all.add(
          Tone.BAD.notice(
              t("Somebody else has changed the same meanwhile"),
              Texts.prose(t("Saving puts your value in place of theirs, which is shown below:")),
              Texts.bullets(
                  proposal.overwrites().stream().map(path -> name(path, labels)).toList())));
    }
    Div rows = Boxes.div("changes");
    List<String> entry = List.of();
    for (Difference difference : proposal.differences()) {
      List<String> path = difference.path();
      List<String> owner = isInEntry(path) ? path.subList(0, 2) : List.of();
      if (!owner.equals(entry)) {
        entry = owner;
        rows.add(Texts.span("changes-title", title(owner)));
      }
      rows.add(
          row(
              difference.isOrder() ? t("Order of the list") : name(path, labels),
              difference.isAmong(effect.widens()),
              values(difference)));
    }
    secrets.forEach(secret ->
        rows.add(row(t("Secret %s", secret), true, List.of(value("ins", t("a new value"))))));
    all.add(rows);
    if (proposal.losesComments()) {
      all.add(Texts.hint(t("The team file loses comments with this change.")));
    }
    for (String secret : effect.missingSecrets()) {
      if (!secrets.contains(secret)) {
        all.add(Texts.hint(t("The secret %s is not set", secret)));
      }
    }
    effect.warnings().forEach(warning -> all.add(Texts.hint(Texts.withoutCommands(warning))));
    return all;
  }

  private static boolean isInEntry(List<String> path) {
    return path.size() > 2 && TeamDocument.isList(path.getFirst());
  }

  private static String title(List<String> entry) {
    if (entry.isEmpty()) {
      return t("Team");
    }
    return switch (entry.getFirst()) {
      case TeamDocument.REPOSITORIES -> t("Repository %s", entry.getLast());
      case TeamDocument.PROVIDERS -> t("Provider %s", entry.getLast());
      case TeamDocument.CONNECTORS -> t("Connector %s", entry.getLast());
      default -> t("Bot %s", entry.getLast());
    };
  }

  private static String name(List<String> path, Function<List<String>, Optional<String>> labels) {
    return labels
        .apply(path)
        .orElseGet(() -> String.join(" › ", isInEntry(path) ? path.subList(2, path.size()) : path));
  }

  private static Div row(String name, boolean widens, List<Element> values) {
    Div title = Boxes.div("row spread", Texts.span("strong", name));
    if (widens) {
      title.add(Tone.WARNING.badge(t("Widens")));
    }
    Div row = new Div(title);
    row.getElement().appendChild(values);
    return row;
  }

  /** Of a list, only what leaves and what joins it, unless its order is all that differs. */
  private static List<Element> values(Difference difference) {
    List<String> before = items(difference.before());
    List<String> after = items(difference.after());
    boolean whole = difference.isSequence() || Set.copyOf(before).equals(Set.copyOf(after));
    return Stream.concat(
            before.stream()
                .filter(item -> whole || !after.contains(item))
                .map(item -> value("del", item)),
            after.stream()
                .filter(item -> whole || !before.contains(item))
                .map(item -> value("ins", item)))
        .toList();
  }

  private static List<String> items(@Nullable String spelt) {
    if (spelt == null) {
      return List.of();
    }
    try {
      JsonNode value = Json.MAPPER.readTree(spelt);
      if (value.isArray()) {
        return value.isEmpty()
            ? List.of(t("(an empty list)"))
            : value
                .valueStream()
                .map(item -> item.isString() ? item.asString() : item.toString())
                .toList();
      }
      return List.of(value.isString() ? value.asString() : spelt);
    } catch (JacksonException notJson) {
      // Such as a duration or a size.
      return List.of(spelt);
    }
  }

  private static Element value(String tag, String text) {
    return new Element(tag).setText(Texts.lines(text));
  }
}
