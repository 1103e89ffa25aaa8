package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.BAD_BODY;

import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A body as JSON. Unknown members are passed over, so that a later release may add some. */
public final class Bodies {
  private static final JsonMapper MAPPER =
      Json.MAPPER
          .rebuild()
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .changeDefaultPropertyInclusion(usual -> usual.withValueInclusion(Include.NON_NULL))
          .build();
  private static final Pattern CAPITAL = Pattern.compile("(?=[A-Z])");

  private Bodies() {}

  public static ObjectNode write(Body body) {
    return MAPPER.valueToTree(body);
  }

  public static Body read(Kind kind, JsonNode json) {
    requireMembers(kind.type(), json);
    try {
      return MAPPER.treeToValue(json, kind.type());
    } catch (JacksonException _) {
      throw BAD_BODY.refusal("The content does not have the form of its kind.");
    }
  }

  static Refusal misshapen(String member) {
    return BAD_BODY.refusal(
        "The content's \"%s\" is missing or has the wrong form.".formatted(member));
  }

  // Jackson would leave null in a member that the rest of the code takes to be there.
  private static void requireMembers(Class<?> type, JsonNode json) {
    if (!json.isObject()) {
      throw misshapen("body");
    }
    for (RecordComponent member : type.getRecordComponents()) {
      String name = CAPITAL.matcher(member.getName()).replaceAll("_").toLowerCase(Locale.ROOT);
      JsonNode value = json.path(name);
      boolean sound =
          json.hasNonNull(name)
              ? value.valueStream().noneMatch(JsonNode::isNull)
                  && (member.getType() != String.class || value.isString())
              : member.getAnnotatedType().isAnnotationPresent(Nullable.class);
      if (!sound) {
        throw misshapen(name);
      }
      if (member.getType().isRecord() && value.isObject()) {
        requireMembers(member.getType(), value);
      }
    }
  }
}
