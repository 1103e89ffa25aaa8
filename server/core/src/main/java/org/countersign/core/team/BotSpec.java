package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.BotSandbox;
import org.jspecify.annotations.Nullable;

/**
 * A bot of the team file.
 *
 * @param webSearch whether it may use its provider's web search
 * @param toolchain read-only folders, beside those of the repository
 * @param image its own, which wins over the repository's
 * @param until its last day, in UTC
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record BotSpec(
    String name,
    Role role,
    Harness harness,
    @Nullable String provider,
    @Nullable String model,
    @Nullable Tier tier,
    List<String> command,
    List<String> network,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean webSearch,
    List<String> toolchain,
    @Nullable String image,
    BotLimits limits,
    @Nullable Budget budget,
    @Nullable LocalDate until,
    @Nullable BotSandbox sandbox,
    @JsonUnwrapped Handling handling) {
  public BotSpec {
    command = List.copyOf(command);
    network = List.copyOf(network);
    toolchain = List.copyOf(toolchain);
  }

  public BotSpec(
      String name,
      Role role,
      Harness harness,
      @Nullable String provider,
      @Nullable String model,
      @Nullable Tier tier,
      List<String> command,
      List<String> network,
      boolean webSearch,
      List<String> toolchain,
      BotLimits limits,
      @Nullable Budget budget,
      @Nullable LocalDate until) {
    this(
        name,
        role,
        harness,
        provider,
        model,
        tier,
        command,
        network,
        webSearch,
        toolchain,
        null,
        limits,
        budget,
        until,
        null,
        Handling.DEFAULT);
  }

  /** The same bot, at its fallback provider. */
  public Optional<BotSpec> onFallback() {
    return Optional.ofNullable(handling.fallback())
        .map(to ->
            new BotSpec(
                name,
                role,
                to.harness(),
                to.provider(),
                to.model(),
                to.model() != null ? null : Objects.requireNonNullElse(tier, Tier.STRONG),
                command,
                network,
                webSearch,
                toolchain,
                image,
                limits,
                budget,
                until,
                sandbox,
                handling.onFallback(to.harness() == harness)));
  }

  /** The same bot, on the model of a flow's step. */
  BotSpec seated(
      @Nullable String at, @Nullable String otherModel, @Nullable Tier itsTier, boolean fallsBack) {
    return with(role, at, otherModel, itsTier, fallsBack ? handling : handling.onFallback(true));
  }

  /** The same bot, run as a reviewer is: read-only, without storage, and to a verdict. */
  public BotSpec evaluating() {
    return with(Role.REVIEW, provider, model, tier, handling);
  }

  private BotSpec with(
      Role as,
      @Nullable String at,
      @Nullable String otherModel,
      @Nullable Tier itsTier,
      Handling how) {
    return new BotSpec(
        name,
        as,
        harness,
        at,
        otherModel,
        itsTier,
        command,
        network,
        webSearch,
        toolchain,
        image,
        limits,
        budget,
        until,
        sandbox,
        how);
  }

  /** Itself, and then itself at its fallback provider. */
  public List<BotSpec> routes() {
    return Stream.concat(Stream.of(this), onFallback().stream()).toList();
  }

  /** Null for the installation's. */
  public @Nullable String imageIn(RepositorySpec repository) {
    return image != null ? image : repository.image();
  }

  public BotSandbox sandboxOrDefault() {
    return sandbox == null ? BotSandbox.DEFAULT : sandbox;
  }

  /** Whether its own budget or the team's has a cap in money. */
  public boolean capsCost(Budget teams) {
    return teams.capsCost() || (budget != null && budget.capsCost());
  }

  /** The refusal of its work, once its last day is over. */
  public Optional<Refusal> ended(Instant now) {
    return Optional.ofNullable(until)
        .filter(LocalDate.ofInstant(now, ZoneOffset.UTC)::isAfter)
        .map(day ->
            Refusal.refused(
                "bot-ended",
                "The last day of the bot %s was %s.".formatted(name, day),
                "Move its `until` in the team file, apply that, and retry."));
  }
}
