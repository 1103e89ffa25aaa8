package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/**
 * An MCP server whose tools bots may be given. It has either a url or a command.
 *
 * @param keyHeader the header that carries the key; without one, it is a bearer token
 * @param receives the highest class of data that it may be sent
 * @param pins by tool, the digest of a definition of which a person has said that it only reads
 * @param reads the same for a command's tools, which are known by their names alone
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ConnectorSpec(
    String name,
    @Nullable String url,
    @Nullable String keySecret,
    @Nullable String keyHeader,
    @Nullable DataClass receives,
    Map<String, String> pins,
    List<String> command,
    List<String> reads) {
  public ConnectorSpec {
    // Sorted, because the JSON is digested.
    pins = pins == null ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(pins));
    command = command == null ? List.of() : List.copyOf(command);
    reads = reads == null ? List.of() : List.copyOf(reads);
  }

  /** None for one that runs in the sandbox. */
  public Optional<Target> target() {
    return Optional.ofNullable(url).flatMap(Target::ofUrl);
  }

  /** What the bot has of it, if anything. */
  public Optional<GivenConnector> givenTo(BotSpec bot) {
    List<String> entries = bot.handling().connectors();
    List<String> tools =
        entries.stream()
            .filter(entry -> entry.startsWith(name + "."))
            .map(entry -> entry.substring(name.length() + 1))
            .toList();
    boolean whole = entries.contains(name);
    return whole || !tools.isEmpty()
        ? Optional.of(
            new GivenConnector(
                name, url == null, whole ? List.of() : tools, pins, reads, !bot.role().judges()))
        : Optional.empty();
  }

  /** This, with each narrowing that {@code now} has made. */
  ConnectorSpec narrowedAs(ConnectorSpec now) {
    Map<String, String> kept = new HashMap<>(pins);
    kept.keySet().retainAll(now.pins.keySet());
    return new ConnectorSpec(
        name,
        url,
        keySecret,
        keyHeader,
        DataWidening.receiver(receives, now.receives),
        kept,
        command,
        reads.containsAll(now.reads) ? now.reads : reads);
  }
}
