package org.countersign.app.harness;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.core.Home;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.BotSpec;
import org.countersign.core.team.Harness;
import org.countersign.core.text.Printable;

/** The harnesses that are programs of their own, and whether this installation has them. */
@Service
public final class HarnessCatalogue {
  private static final List<Harness> INSTALLABLE = List.of(Harness.CLAUDE, Harness.CODEX);

  /** One harness, at the version that is pinned, with the untested ones that are accepted. */
  public record Entry(String name, String version, boolean installed, List<String> accepted) {
    public Entry(String name, String version, boolean installed) {
      this(name, version, installed, List.of());
    }
  }

  private final HarnessInstaller installer;
  private final Database database;
  private final Operators operators;
  private final Acceptances acceptances;
  private final boolean inImages;

  @Inject
  HarnessCatalogue(
      HarnessInstaller installer,
      Database database,
      Operators operators,
      Home home,
      RunnerSettings settings) {
    inImages = settings.runner() != RunnerSettings.Kind.LOCAL;
    acceptances = new Acceptances(home.harnesses());
    this.installer = installer;
    this.database = database;
    this.operators = operators;
  }

  public List<Entry> list() {
    return INSTALLABLE.stream().map(this::entry).toList();
  }

  public Entry install(Caller caller, String name) {
    Harness harness = forOperator(caller, name);
    installer.install(harness);
    return entry(harness);
  }

  /** Installs a release that Countersign is not tested with, and lets bots name it. */
  public Entry accept(Caller caller, String name, String version) {
    Harness harness = forOperator(caller, name);
    installer.install(harness, Harnesses.checkedVersion(version));
    if (!version.equals(installer.version(harness))) {
      acceptances.add(harness, version, caller.actor());
    }
    return entry(harness);
  }

  /** No further run starts with that release. */
  public Entry withdraw(Caller caller, String name, String version) {
    Harness harness = forOperator(caller, name);
    if (acceptances.of(harness, version).isEmpty()) {
      throw Refusal.notFound(
          "version-not-accepted",
          "Release %s of %s is not accepted.".formatted(version, harness.word()),
          "See `countersign harness list`.");
    }
    acceptances.remove(harness, version);
    return entry(harness);
  }

  /** Who accepted the release that this bot runs, unless it is the tested one. */
  public Optional<String> acceptedBy(BotSpec bot) {
    return untested(bot).flatMap(version -> acceptances.of(bot.harness(), version));
  }

  /** The folder that a run of this bot needs, if it needs one. */
  public Optional<Path> require(BotSpec bot) {
    String version = untested(bot).orElse(null);
    if (version == null) {
      return require(bot.harness());
    }
    if (inImages) {
      throw inTheImage();
    }
    String name = bot.harness().word();
    return Optional.of(
        acceptedBy(bot)
            .flatMap(_ -> installer.installed(bot.harness(), version))
            .orElseThrow(() ->
                Refusal.refused(
                    "harness-untested",
                    "The bot %s runs %s %s, which Countersign is not tested with, and which is not accepted and installed."
                        .formatted(bot.name(), name, version),
                    "Remove its version. Or the operator accepts it with `countersign harness accept %s %s`."
                        .formatted(name, version))));
  }

  private Optional<String> untested(BotSpec bot) {
    return Harnesses.version(bot)
        .filter(version -> !version.equals(installer.version(bot.harness())));
  }

  private Harness forOperator(Caller caller, String name) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    if (inImages) {
      throw inTheImage();
    }
    return Named.parse(Harness.class, name)
        .filter(INSTALLABLE::contains)
        .orElseThrow(() ->
            Refusal.notFound(
                "harness-unknown",
                "There is no harness '%s' to install.".formatted(Printable.clip(name, 80)),
                "See `countersign harness list`."));
  }

  /** The folder that a run of this harness needs, if it needs one. */
  public Optional<Path> require(Harness harness) {
    if (inImages || !INSTALLABLE.contains(harness)) {
      return Optional.empty();
    }
    Optional<Path> folder = installer.installed(harness);
    if (folder.isEmpty()) {
      throw Refusal.refused(
          "harness-missing",
          "The %s CLI is not installed.".formatted(harness.word()),
          "Install it with `countersign harness install %s`.".formatted(harness.word()));
    }
    return folder;
  }

  private static Refusal inTheImage() {
    return Refusal.refused(
        "harness-in-image",
        "On this installation the CLIs come with the bot image, at their tested releases.",
        "Name no version for a bot. `./countersign images bot` builds that image.");
  }

  private Entry entry(Harness harness) {
    return new Entry(
        harness.word(),
        installer.version(harness),
        inImages || installer.installed(harness).isPresent(),
        acceptances.versions(harness));
  }
}
