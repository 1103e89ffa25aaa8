package org.countersign.core.pack;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.brief.SensitivePaths;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.FlowViews;
import org.countersign.core.pack.Pack.Treatment;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.pack.RepertoireView.FlowEntry;
import org.countersign.core.team.OwnClass;
import org.countersign.core.team.OwnMethod;
import org.countersign.core.team.ProviderSpec;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.countersign.core.team.Value;
import org.countersign.core.team.Yaml;
import org.countersign.core.team.YamlReader;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;

/** The pack's classes and flows together with a team's own. */
public record Repertoire(Pack pack, OwnMethod own) {
  /**
   * Reads a brief with the team's classes, and with the sensitive paths of its repository.
   *
   * @param repositories the team's, or the one that a grant opens to it
   */
  public Brief read(String text, String fileName, List<RepositorySpec> repositories) {
    Brief brief = Briefs.parse(text, fileName, rules(List.of()));
    return repositories.stream()
        .filter(each ->
            repositories.size() == 1
                ? isForeign(each.name()) == isForeign(brief.repository())
                : each.name().equalsIgnoreCase(brief.repository()))
        .map(RepositorySpec::sensitivePaths)
        .filter(paths -> !paths.isEmpty())
        .findFirst()
        .map(paths -> Briefs.parse(text, fileName, rules(paths)))
        .orElse(brief);
  }

  /** The same for this repository, whichever the brief names. */
  public Brief readFor(String text, String fileName, RepositorySpec repository) {
    return Briefs.parse(text, fileName, rules(repository.sensitivePaths()));
  }

  private static boolean isForeign(@Nullable String repository) {
    return repository != null && repository.contains("/");
  }

  private ClassRules rules(List<String> sensitivePaths) {
    Map<String, BriefClass> classes = new HashMap<>();
    own.classes().forEach((name, each) -> classes.put(name, countsAs(each)));
    return new ClassRules(classes, SensitivePaths.of(sensitivePaths), false);
  }

  /**
   * The pack that a task of this brief freezes. A team's class and flow go into it, since a retry
   * gives a task the team's current policy.
   */
  public Pack packFor(Brief brief) {
    OwnClass named =
        Optional.ofNullable(brief.choices().teamClass()).map(own.classes()::get).orElse(null);
    return named == null
        ? pack
        : pack.treating(countsAs(named), treatment(named), flowText(named.flow()));
  }

  /** Refuses what the team file's reader cannot know to be wrong, since it has no pack. */
  public static void check(Pack pack, TeamSpec team, String fileName) {
    Repertoire whole =
        new Repertoire(PackBase.of(pack).extendedBy(team.method().extension()), team.method());
    try {
      team.method().flows().keySet().forEach(name -> whole.checkFlow(name, team));
      team.method().classes().forEach(whole::checkClass);
    } catch (Refusal refusal) {
      throw new Place(fileName, 0).refusal(refusal);
    }
  }

  private void checkFlow(String name, TeamSpec team) {
    if (pack.flowNames().contains(name)) {
      throw Refusal.badInput(
          "duplicate-name",
          "the pack has a flow named %s too.".formatted(name),
          "Give the team's flow another name.");
    }
    Flow flow = FlowFile.parse(own.flowText(name));
    requireKnownSkills(pack, flow);
    List<String> providers = team.providers().stream().map(ProviderSpec::name).toList();
    flow.all()
        .forEach((id, step) -> {
          String provider = step.asks().provider();
          if (provider != null && providers.stream().noneMatch(provider::equalsIgnoreCase)) {
            throw Refusal.badInput(
                "unknown-provider",
                "the step %s of the flow %s names the provider %s, which the team does not have."
                    .formatted(id, name, provider),
                providers.isEmpty()
                    ? "Add it under providers."
                    : Spelling.advice(provider, providers));
          }
        });
  }

  public static void requireKnownSkills(Pack pack, Flow flow, String fileName) {
    try {
      requireKnownSkills(pack, flow);
    } catch (Refusal refusal) {
      throw new Place(fileName, 0).refusal(refusal);
    }
  }

  private static void requireKnownSkills(Pack pack, Flow flow) {
    List<String> known = pack.skills().stream().map(Skill::name).toList();
    flow.all()
        .forEach((id, step) -> {
          for (String skill : step.asks().packSkills()) {
            if (!known.contains(skill)) {
              throw Refusal.badInput(
                  "unknown-skill",
                  "the step %s of the flow %s names the skill %s, which the pack does not have."
                      .formatted(id, flow.name(), skill),
                  Spelling.advice(skill, known));
            }
          }
        });
  }

  private void checkClass(String name, OwnClass each) {
    if (!flowNames().contains(each.flow())) {
      throw Refusal.badInput(
          "unknown-flow",
          "the class %s names the flow %s, which neither the pack nor the team has."
              .formatted(name, Printable.quoted(each.flow())),
          Spelling.advice(each.flow(), flowNames()));
    }
    if (!publishes(each) && (each.security() || each.reviews() != null)) {
      throw Refusal.badInput(
          "bad-value",
          "the class %s has reviews or security, but its flow %s makes no commit."
              .formatted(name, each.flow()),
          "Remove that, or name a flow that publishes.");
    }
  }

  public RepertoireView view() {
    return new RepertoireView(
        Stream.concat(
                Arrays.stream(BriefClass.values())
                    .filter(each -> !own.classes().containsKey(each.word()))
                    .map(each -> entry(each.word(), each, pack.treatment(each))),
                own.classes().entrySet().stream()
                    .map(each ->
                        entry(
                            each.getKey(), countsAs(each.getValue()), treatment(each.getValue()))))
            .toList(),
        flowNames().stream().map(this::entry).toList());
  }

  private ClassEntry entry(String name, BriefClass countsAs, Treatment treatment) {
    return new ClassEntry(
        name,
        own.classes().containsKey(name),
        requireNonNullElse(treatment.description(), ""),
        treatment.flow(),
        treatment.role(),
        treatment.tier(),
        treatment.effort(),
        treatment.reviews(),
        countsAs.writes(),
        countsAs == BriefClass.SECURITY,
        treatment.scout());
  }

  private FlowEntry entry(String name) {
    String text = flowText(name);
    Yaml root = YamlReader.read(text, name).orElseThrow();
    String description =
        new Value(name, root.place(), root)
            .members().stream()
                .filter(member -> member.key().equals("description"))
                .map(Value::verbatim)
                .findFirst()
                .orElse("");
    return new FlowEntry(
        name, own.flows().containsKey(name), description, text, FlowViews.of(FlowFile.parse(text)));
  }

  private Treatment treatment(OwnClass each) {
    int reviews = each.security() ? 2 : 1;
    return new Treatment(
        each.flow(),
        requireNonNullElse(each.role(), Role.WORKER),
        requireNonNullElse(each.tier(), Tier.STRONG),
        publishes(each) ? requireNonNullElse(each.reviews(), reviews) : 0,
        each.effort(),
        false,
        each.description());
  }

  private BriefClass countsAs(OwnClass each) {
    if (each.security()) {
      return BriefClass.SECURITY;
    }
    return publishes(each) ? BriefClass.STANDARD : BriefClass.ANALYSIS;
  }

  private boolean publishes(OwnClass each) {
    return FlowFile.parse(flowText(each.flow())).publishes();
  }

  private List<String> flowNames() {
    return Stream.concat(pack.flowNames().stream(), own.flows().keySet().stream())
        .distinct()
        .toList();
  }

  // The team's comes first, should a later release ship one of its name.
  private String flowText(String name) {
    return own.flows().containsKey(name) ? own.flowText(name) : pack.flowText(name);
  }
}
