package org.countersign.core.team;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.Refusal;
import org.countersign.core.brief.PathRules;
import org.countersign.core.egress.HostPattern;
import org.countersign.core.sandbox.AssignedVariables;
import org.countersign.core.sandbox.BotSandbox;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Excess;
import org.countersign.core.sandbox.KeptStorage;
import org.countersign.core.sandbox.NamedService;
import org.countersign.core.sandbox.Profile;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** Reads what the team file says of sandboxes, and holds each part to the ceilings above it. */
final class SandboxReader {
  static final List<String> KEYS =
      List.of("profile", "read", "write", "deny_read", "services", "env", "storage");
  static final List<String> SERVICE_KEYS = List.of("name", "host", "port");
  static final List<String> STORAGE_KEYS = List.of("shared", "size");
  private static final int MOST_VARIABLES = 100;
  private static final int MOST_SERVICES = 20;

  private final List<NamedService> services;
  private final @Nullable Ceiling ceiling;
  private final Ceilings ceilings;
  private final Map<String, Long> sharedSizes = new HashMap<>();

  SandboxReader(Keys team) {
    this(team, Ceilings.NONE);
  }

  SandboxReader(Keys team, Ceilings above) {
    Set<String> variables = new HashSet<>();
    services =
        TeamFile.members(team, "services", entry -> service(entry, variables), NamedService::name);
    Value written = team.mentioned("ceiling").orElse(null);
    Ceiling own = null;
    if (written != null) {
      own =
          CeilingFile.read(
              written,
              entry ->
                  Ceiling.isAddress(entry.text())
                      ? CeilingFile.address(entry)
                      : named(entry).name());
      refuse(
          Excess.ofCeiling(own, above, services),
          "the team's ceiling",
          new Keys(written, "a ceiling", CeilingFile.KEYS),
          team);
    }
    ceiling = Ceiling.NONE.equals(own) ? null : own;
    ceilings = above.and(Ceilings.Owner.TEAM, ceiling);
    refuse(Excess.ofCeiling(reaching(team, List.of()), ceilings, services), "the team", team, team);
  }

  @Nullable Ceiling ceiling() {
    return ceiling;
  }

  List<NamedService> ofRepository(Keys repository) {
    List<NamedService> given = given(repository);
    refuse(
        Excess.ofCeiling(reaching(repository, given), ceilings, services),
        "the repository " + repository.required("name").text(),
        repository,
        repository);
    return given;
  }

  /** Null if the bot's sandbox is the default one. */
  @Nullable BotSandbox ofBot(Keys bot) {
    Place place = bot.required("name").place();
    // Left empty, a key is refused: taken as absent, it could lift a bound.
    Keys keys =
        new Keys(
            bot.mentioned("sandbox")
                .orElse(new Value("sandbox", place, new Yaml.Mapping(place, List.of()))),
            "a sandbox",
            KEYS);
    Profile profile =
        keys.mentioned("profile").map(value -> value.oneOf(Profile.class)).orElse(null);
    BotSandbox sandbox =
        new BotSandbox(
            profile == Profile.CONFINED ? null : profile,
            CeilingFile.globs(keys, "read"),
            CeilingFile.globs(keys, "write"),
            CeilingFile.globs(keys, "deny_read"),
            given(keys),
            keys.find("env").map(SandboxReader::variables).orElse(new TreeMap<>()),
            keys.optional("storage", this::storage));
    KeptStorage storage = sandbox.storage();
    if (storage != null && bot.required("role").oneOf(Role.class).judges()) {
      throw keys.required("storage")
          .refusal(
              "storage-for-reviewer",
              "is not for a reviewer or a security bot, whose verdict must rest on the commit alone",
              "Remove it.");
    }
    requireNotDenied(keys, "read", sandbox.read(), sandbox);
    requireNotDenied(keys, "write", sandbox.write(), sandbox);
    Ceiling asked =
        new Ceiling(
            profile,
            bot.list("network", Addresses::host),
            sandbox.services().stream().map(NamedService::name).toList(),
            bot.optional("web_search", Value::yesOrNo),
            sandbox.read(),
            sandbox.write(),
            null,
            // The default size gives way to a ceiling.
            storage == null ? null : Long.valueOf(sizeIn(keys.required("storage")).orElse(1L)));
    if (profile == Profile.EXCLUSIVE) {
      requireOnlyPaths(asked, keys, bot);
    }
    refuse(
        Excess.ofBot(asked, ceilings, services),
        "the bot " + bot.required("name").text(),
        keys,
        bot);
    try {
      var _ = ceilings.ofBot(sandbox, List.of(), false);
    } catch (Refusal refusal) {
      throw place.refusal(refusal);
    }
    return sandbox.equals(BotSandbox.DEFAULT) ? null : sandbox;
  }

  private void requireOnlyPaths(Ceiling asked, Keys keys, Keys bot) {
    Excess.ofCeiling(asked, Ceilings.NONE.and(Ceilings.Owner.TEAM, Ceiling.MODEL_ONLY), services)
        .ifPresent(excess -> {
          throw keys.find(excess.key())
              .orElseGet(() -> bot.required(excess.key()))
              .bad(
                  "does not go with the profile exclusive, which gives a bot its model and no more",
                  "Remove one of the two.");
        });
  }

  private static void requireNotDenied(
      Keys keys, String key, @Nullable PathRules asked, BotSandbox sandbox) {
    List<String> denied = asked == null ? List.of() : sandbox.denied().coveredWithFolders(asked);
    if (!denied.isEmpty()) {
      throw keys.required(key)
          .bad(
              "names %s, which deny_read (%s) keeps out of the sandbox"
                  .formatted(Printable.quoted(denied.getFirst()), sandbox.denied()),
              "Remove it, or give deny_read a list that does not cover it.");
    }
  }

  private static void refuse(Optional<Excess> found, String who, Keys near, Keys around) {
    found.ifPresent(excess -> {
      throw near.find(excess.key())
          .orElseGet(() -> around.required(excess.key()))
          .place()
          .refusal(excess.refusal(who));
    });
  }

  private static Ceiling reaching(Keys keys, List<NamedService> given) {
    return Ceiling.reaching(
        keys.list("network", Addresses::host), given.stream().map(NamedService::name).toList());
  }

  private List<NamedService> given(Keys keys) {
    List<NamedService> given = keys.list("services", this::named).stream().distinct().toList();
    if (given.size() > MOST_SERVICES) {
      throw keys.required("services")
          .bad("has more than %d entries".formatted(MOST_SERVICES), "Give fewer.");
    }
    return given;
  }

  private NamedService named(Value value) {
    String name = value.text();
    return services.stream()
        .filter(service -> service.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            value.refusal(
                "unknown-service",
                "names %s, which is not among the team's services"
                    .formatted(Printable.quoted(name)),
                services.isEmpty()
                    ? "Declare it under services at the top, with name, host and port."
                    : Spelling.advice(name, services.stream().map(NamedService::name).toList())));
  }

  private static NamedService service(Value entry, Set<String> variables) {
    Keys keys = new Keys(entry, "a service", SERVICE_KEYS);
    Value host = keys.required("host");
    Value port = keys.required("port");
    String spelt = host.parsed(HostPattern::parse).toString();
    if (!spelt.equalsIgnoreCase(host.text()) || spelt.matches("\\*.*|.*:\\d++")) {
      throw host.bad(
          "needs one host in its plain spelling, with no wildcard and no port",
          "Write it as in db.example.org, and the port under port.");
    }
    if (!port.text().matches("[1-9]\\d{0,4}") || Integer.parseInt(port.text()) > 65_535) {
      throw port.bad("cannot be " + Printable.quoted(port.text()), "Use a port from 1 to 65535.");
    }
    NamedService service =
        new NamedService(Names.member(keys.required("name")), spelt, Integer.parseInt(port.text()));
    if (!variables.add(service.variable())) {
      throw keys.required("name")
          .refusal(
              "duplicate-name",
              "gives the variables %s_*, as an earlier service's does"
                  .formatted(service.variable()),
              "Give each its own name.");
    }
    return service;
  }

  private static SortedMap<String, String> variables(Value value) {
    if (value.mapping().entries().size() > MOST_VARIABLES) {
      throw value.bad(
          "has more than %d variables".formatted(MOST_VARIABLES),
          "Put settings in a file of the repository.");
    }
    SortedMap<String, String> variables = new TreeMap<>();
    for (Yaml.Entry entry : value.mapping().entries()) {
      String name = entry.key().text();
      String text = new Value("a variable", entry.key().place(), entry.value()).verbatim();
      try {
        AssignedVariables.check(name, text);
      } catch (Refusal refusal) {
        throw entry.key().place().refusal(refusal);
      }
      if (variables.put(name, text) != null) {
        throw entry
            .key()
            .place()
            .refusal(
                "duplicate-key",
                "the variable %s is given twice.".formatted(name),
                "Keep one of them.");
      }
    }
    return variables;
  }

  private KeptStorage storage(Value value) {
    if (value.node() instanceof Yaml.Scalar) {
      if (!value.text().equalsIgnoreCase("own")) {
        throw value.bad(
            "cannot be " + Printable.quoted(value.text()),
            "Write own, {size: 2GiB} or {shared: NAME}.");
      }
      return new KeptStorage(null, KeptStorage.DEFAULT_SIZE);
    }
    String shared =
        new Keys(value, "storage", STORAGE_KEYS)
            .mentioned("shared")
            .map(name -> Names.member(name).toLowerCase(Locale.ROOT))
            .orElse(null);
    long size = sizeIn(value).orElse(KeptStorage.DEFAULT_SIZE);
    if (shared != null && sharedSizes.computeIfAbsent(shared, _ -> size) != size) {
      throw value.bad(
          "gives %s another size than an earlier bot does".formatted(shared),
          "Give it the same size everywhere.");
    }
    return new KeptStorage(shared, size);
  }

  private static Optional<Long> sizeIn(Value storage) {
    return storage.node() instanceof Yaml.Mapping
        ? new Keys(storage, "storage", STORAGE_KEYS).mentioned("size").map(Quantities::size)
        : Optional.empty();
  }
}
