package org.countersign.core.render;

import java.util.ArrayList;
import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Our settings among people's own. In the place of fences, a list says which ones we added. */
final class JsonSettings {
  private static final JsonSetting ROOT =
      new JsonSetting("", Json.MAPPER.createObjectNode(), false);

  private final String path;
  private final List<JsonSetting> added;
  private final List<Finding> findings = new ArrayList<>();
  private JsonText json;

  /** The list also has the objects and lists that we made, each before what is in it. */
  JsonSettings(String path, String text, List<JsonSetting> added) {
    this.path = path;
    this.json = new JsonText(text);
    this.added = new ArrayList<>(added);
  }

  String text() {
    return json.text();
  }

  List<JsonSetting> added() {
    return List.copyOf(added);
  }

  List<Finding> findings() {
    return List.copyOf(findings);
  }

  /** Afterwards ours are exactly these, less those that people have set themselves. */
  void merge(List<JsonSetting> wanted) {
    for (JsonSetting setting : added().reversed()) {
      if (!stays(setting, wanted)) {
        added.remove(setting);
        remove(setting);
      }
    }
    wanted.forEach(this::add);
  }

  private boolean stays(JsonSetting setting, List<JsonSetting> wanted) {
    JsonNode now = at(names(setting));
    if (setting.value().isContainer()) {
      return now.isContainer() && !now.isEmpty();
    }
    boolean intact =
        setting.item() ? index(now, setting.value()) >= 0 : now.equals(setting.value());
    if (!intact) {
      findings.add(
          new Finding(Finding.Kind.EDITED, path, setting.key(), "it was changed or taken out"));
    }
    return intact && wanted.contains(setting);
  }

  private void remove(JsonSetting setting) {
    List<String> names = names(setting);
    JsonNode now = at(names);
    if (setting.item()) {
      int index = index(now, setting.value());
      json = index < 0 ? json : json.removing(names, index);
    } else if (names.isEmpty()) {
      json = now.isEmpty() ? new JsonText(text().replaceFirst("\\{\\s*}(\\r?\\n)?", "")) : json;
    } else if (setting.value().isContainer() ? now.isContainer() : now.isValueNode()) {
      List<String> parent = names.subList(0, names.size() - 1);
      json =
          json.removing(parent, List.copyOf(at(parent).propertyNames()).indexOf(names.getLast()));
    }
  }

  private void add(JsonSetting setting) {
    List<String> names = names(setting);
    if (text().isBlank()) {
      json = new JsonText("{}" + SavedText.lineEnd(text()) + text());
      added.add(ROOT);
    }
    for (int depth = 1; depth < names.size(); depth++) {
      container(names.subList(0, depth), Json.MAPPER.createObjectNode());
    }
    if (setting.item()) {
      container(names, Json.MAPPER.createArrayNode());
      if (index(at(names), setting.value()) < 0) {
        json = json.adding(names, setting.value().toString());
        added.add(setting);
      }
    } else if (at(names).isMissingNode()) {
      member(names, setting.value());
    } else if (!at(names).equals(setting.value())) {
      findings.add(Finding.theirs(path, setting.key(), at(names), setting.value()));
    }
  }

  private void container(List<String> names, JsonNode empty) {
    JsonNode now = at(names);
    if (now.isMissingNode()) {
      member(names, empty);
    } else if (now.getNodeType() != empty.getNodeType()) {
      throw unreadable(
          0, "%s is not of the type that belongs there.".formatted(String.join(".", names)));
    }
  }

  private void member(List<String> names, JsonNode value) {
    json =
        json.adding(names.subList(0, names.size() - 1), Json.write(names.getLast()) + ": " + value);
    added.add(new JsonSetting(String.join(".", names), value, false));
  }

  private JsonNode at(List<String> names) {
    JsonNode node;
    try {
      node = Json.MAPPER.readTree(text());
    } catch (JacksonException e) {
      throw unreadable(
          e.getLocation() == null ? 0 : e.getLocation().getLineNr(), "this is not valid JSON.");
    }
    if (!node.isObject() && !node.isMissingNode()) {
      throw unreadable(0, "this is not a JSON object.");
    }
    for (String name : names) {
      node = node.path(name);
    }
    return node;
  }

  private static int index(JsonNode list, JsonNode item) {
    return list.isArray() ? list.valueStream().toList().indexOf(item) : -1;
  }

  private static List<String> names(JsonSetting setting) {
    return setting.key().isEmpty() ? List.of() : List.of(setting.key().split("\\.", -1));
  }

  private Refusal unreadable(int line, String reason) {
    return new Place(path, Math.max(line, 0))
        .refusal("settings-unreadable", reason, "Mend the file. Nothing was changed.");
  }
}
