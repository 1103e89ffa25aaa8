package org.countersign.app.lead;

import java.util.List;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import tools.jackson.databind.JsonNode;

/** The arguments of one call, which fit the tool's parameters. A null counts as left out. */
public final class Arguments {
  private final JsonNode given;

  Arguments(LeadTool tool, JsonNode given) {
    this.given = given;
    List<String> names = tool.parameters().stream().map(LeadTool.Parameter::name).toList();
    if (!given.isObject() && !given.isMissingNode() && !given.isNull()) {
      throw bad("The arguments are not a JSON object.");
    }
    for (String name : given.propertyNames()) {
      if (!names.contains(name)) {
        throw bad("The tool %s has no argument %s.".formatted(tool.name(), Printable.quoted(name)));
      }
    }
    for (LeadTool.Parameter parameter : tool.parameters()) {
      if (!given.hasNonNull(parameter.name())) {
        if (parameter.required()) {
          throw bad("The argument %s is missing.".formatted(parameter.name()));
        }
      } else if (!fits(parameter.type(), given.path(parameter.name()))) {
        throw bad("The argument %s has the wrong type.".formatted(parameter.name()));
      }
    }
  }

  /** Empty if it was left out. */
  public String text(String name) {
    return Printable.storable(given.hasNonNull(name) ? given.path(name).stringValue() : "");
  }

  public int number(String name, int otherwise) {
    return given.hasNonNull(name) ? given.path(name).intValue() : otherwise;
  }

  public boolean flag(String name) {
    return given.hasNonNull(name) && given.path(name).booleanValue();
  }

  public List<String> texts(String name) {
    return given
        .path(name)
        .valueStream()
        .map(each -> Printable.storable(each.stringValue()))
        .toList();
  }

  private static boolean fits(LeadTool.Type type, JsonNode value) {
    return switch (type) {
      case TEXT -> value.isString();
      case NUMBER -> value.isInt();
      case FLAG -> value.isBoolean();
      case TEXTS -> value.isArray() && value.valueStream().allMatch(JsonNode::isString);
    };
  }

  static Refusal bad(String reason) {
    return Refusal.badInput("bad-argument", reason, "See the tool's input schema.");
  }
}
