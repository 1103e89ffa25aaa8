package org.countersign.core.issue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.team.ForgeSpec.Kind;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One request of a forge's webhook. */
public final class HookDelivery {
  public static final int MAX_BYTES = 1 << 20;

  private static final String SIGNING_TOKEN = "whsec_";
  private static final Duration FRESH = Duration.ofMinutes(5);
  private static final String FORM = "payload=";

  /**
   * All that is read of its body.
   *
   * @param project in the forge's spelling; empty if it names none
   * @param pullRequest its number, or 0
   */
  public record About(String project, boolean issue, long pullRequest) {}

  private final Function<String, @Nullable String> headers;
  private final byte[] body;

  /** The headers are asked for by name, in any letter case. */
  public HookDelivery(Function<String, @Nullable String> headers, byte[] body) {
    this.headers = headers;
    this.body = body;
  }

  /** Only the proof of this kind of forge counts. */
  public boolean isFrom(Kind kind, String secret, Instant now) {
    byte[] key = secret.getBytes(UTF_8);
    return key.length > 0
        && switch (kind) {
          case GITHUB -> same(header("X-Hub-Signature-256"), "sha256=" + hex(key));
          case FORGEJO, GITEA -> same(giteas("Signature"), hex(key));
          case GITLAB ->
              secret.startsWith(SIGNING_TOKEN)
                  ? isSignedWith(secret.substring(SIGNING_TOKEN.length()), now)
                  : same(header("X-Gitlab-Token"), secret);
        };
  }

  /** GitLab's signing token, which follows Standard Webhooks. */
  private boolean isSignedWith(String token, Instant now) {
    String time = header("webhook-timestamp");
    if (!token.matches("(?:[A-Za-z0-9+/]{4}){4,32}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
        || !time.matches("\\d{1,11}")
        || Math.abs(Long.parseLong(time) - now.getEpochSecond()) > FRESH.toSeconds()) {
      return false;
    }
    byte[] mac = mac(Base64.getDecoder().decode(token), header("webhook-id") + "." + time + ".");
    String expected = "v1," + Base64.getEncoder().encodeToString(mac);
    return Stream.of(header("webhook-signature").split(" ", 10))
        .anyMatch(each -> same(each, expected));
  }

  /** The forge's word for what has happened, such as {@code issues}. No signature covers it. */
  public String event(Kind kind) {
    String event =
        switch (kind) {
          case GITHUB -> header("X-GitHub-Event");
          case FORGEJO, GITEA -> giteas("Event");
          case GITLAB -> header("X-Gitlab-Event");
        };
    return event.matches("[\\w ]{1,40}") ? event : "?";
  }

  /** Only to be asked of one that {@link #isFrom} its forge. */
  public About about(Kind kind) {
    JsonNode payload = payload();
    if (kind != Kind.GITLAB) {
      return new About(
          payload.at("/repository/full_name").asString(""),
          payload.has("issue"),
          payload.at("/pull_request/number").asLong(0));
    }
    String object = payload.path("object_kind").asString("");
    return new About(
        payload.at("/project/path_with_namespace").asString(""),
        object.equals("issue") || object.equals("work_item"),
        object.equals("merge_request") ? payload.at("/object_attributes/iid").asLong(0) : 0);
  }

  /** GitHub proposes a form. */
  private JsonNode payload() {
    String text = new String(body, UTF_8);
    try {
      return Json.MAPPER.readTree(
          text.startsWith(FORM) ? URLDecoder.decode(text.substring(FORM.length()), UTF_8) : text);
    } catch (JacksonException | IllegalArgumentException e) {
      return Json.MAPPER.missingNode();
    }
  }

  private String giteas(String name) {
    String forgejos = header("X-Forgejo-" + name);
    return forgejos.isEmpty() ? header("X-Gitea-" + name) : forgejos;
  }

  private String header(String name) {
    return Objects.requireNonNullElse(headers.apply(name), "");
  }

  private String hex(byte[] key) {
    return HexFormat.of().formatHex(mac(key, ""));
  }

  private byte[] mac(byte[] key, String before) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      mac.update(before.getBytes(UTF_8));
      return mac.doFinal(body);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** By their digests, so that the time tells neither a prefix nor a length. */
  private static boolean same(String given, String expected) {
    return MessageDigest.isEqual(
        Sha256.of(given.getBytes(UTF_8)), Sha256.of(expected.getBytes(UTF_8)));
  }
}
