package org.countersign.core.team;

import java.util.function.Function;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;

/** Reads an address that is typed outside a team file, by the team file's rules. */
public final class TypedAddresses {
  private static final Place NOWHERE = new Place("", 0);

  private static final Pattern REMOTE = Pattern.compile("(?i)(?!file:)[^/:]++:");

  private TypedAddresses() {}

  /** The address of a repository that is not a folder of the server. */
  public static String repository(String typed) {
    if (!REMOTE.matcher(typed.strip()).lookingAt()) {
      throw Refusal.badInput(
          "bad-url",
          "A mailbox cannot be a folder of the server.",
          "Give https://host/path, ssh://user@host/path or user@host:path.");
    }
    return read("address", typed, new Addresses(null)::repository);
  }

  public static String endpoint(String typed) {
    return read("address", typed, Addresses::endpoint);
  }

  public static String hostKeys(String typed) {
    return read("host_key", typed, HostKeys::read);
  }

  private static String read(String key, String typed, Function<Value, String> reader) {
    try {
      return reader.apply(new Value(key, NOWHERE, new Yaml.Scalar(NOWHERE, typed, false)));
    } catch (Refusal refusal) {
      throw Refusal.badInput(
          refusal.code(), refusal.reason().replaceFirst("^: ", ""), refusal.remedy());
    }
  }
}
