package org.countersign.console.request;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;

/** Reads a request's terms, and lays them out. */
public final class Asked {
  private static final Pattern TASK = Pattern.compile("T-\\d+");

  private Asked() {}

  public static <T extends Terms> T terms(RequestView request, Class<T> type) {
    return Json.MAPPER.treeToValue(request.terms(), type);
  }

  /** The task that the terms are about. */
  public static Optional<String> task(Terms terms) {
    return switch (terms) {
      case Terms.Waiver waiver -> Optional.ofNullable(waiver.task());
      case Terms.Access access -> Optional.of(access.task());
      case Terms.Dangers dangers -> Optional.of(dangers.task());
      case Terms.Clearance clearance when clearance.act() == Effect.MERGE ->
          Optional.of(clearance.target()).filter(TASK.asMatchPredicate());
      default -> Optional.empty();
    };
  }

  static Optional<String> task(RequestView request) {
    return switch (request.kind()) {
      case WAIVER -> task(terms(request, Terms.Waiver.class));
      case ACCESS -> task(terms(request, Terms.Access.class));
      case DANGERS -> task(terms(request, Terms.Dangers.class));
      case CLEARANCE -> task(terms(request, Terms.Clearance.class));
      default -> Optional.empty();
    };
  }

  /** The one commit that a request about a task is for, in full. */
  public static Optional<String> commit(RequestView request) {
    if (request.kind() == Terms.Kind.ACCESS || request.kind() == Terms.Kind.DANGERS) {
      return Optional.empty();
    }
    return request.kind() == Terms.Kind.WAIVER
        ? Optional.ofNullable(terms(request, Terms.Waiver.class).commit()).map(CommitId::hex)
        : Optional.of(terms(request, Terms.Clearance.class).digest());
  }

  static Component panel(RequestView request) {
    Members members = new Members();
    switch (request.kind()) {
      case WAIVER -> waiver(members, terms(request, Terms.Waiver.class));
      case CLEARANCE -> clearance(members, terms(request, Terms.Clearance.class));
      case GRANT -> grant(members, terms(request, Terms.Grant.class));
      case ACCESS ->
          members
              .with(t("Hosts"), paths(terms(request, Terms.Access.class).hosts()))
              .with(t("Risk"), t("Each can be sent whatever the task's bots can read."));
      case DANGERS ->
          members.with(
              t("Scope"),
              t("Exactly these changes, in this task. The commit still needs its approval."));
      case SECRET ->
          members.with(t("Value"), t("Nobody can read it. Ask the requester where it comes from."));
      case SIGNER -> members.with(t("Key"), Texts.code(terms(request, Terms.Signer.class).key()));
      case PEER ->
          members.with(
              t("Risk"),
              t(
                  "People of this team can send it what these terms allow. What it sends is held until a person applies it."));
      case POLICY, ROSTER, ROTATION -> {}
    }
    if (request.maxUses() != null) {
      members
          .with(t("Uses"), Labels.uses(request))
          .with(t("Expiry"), Times.of(request.expiresAt()));
    } else if (request.state() == Request.State.PENDING) {
      members.with(t("Decide by"), Times.of(request.expiresAt()));
    }
    if (!request.requested().text().isEmpty()) {
      members.with(t("Reason"), request.requested().text());
    }
    if (!request.ticket().isEmpty()) {
      members.with(t("Ticket"), request.ticket());
    }
    Section panel = Boxes.panel("What is asked", Texts.prose(told(request.summary())));
    if (request.kind() == Terms.Kind.DANGERS) {
      panel.add(DangerList.of(request.dangers()));
    }
    if (!request.details().isEmpty()) {
      panel.add(differences(request.details()));
    }
    members.setVisible(members.getChildren().findAny().isPresent());
    panel.add(members);
    return panel;
  }

  private static void waiver(Members members, Terms.Waiver waiver) {
    members
        .with(t("Check to waive"), Labels.check(waiver.check()))
        .with(t("Repository"), waiver.repository());
    members.with(
        t("Commit"),
        waiver.commit() == null
            ? new Span(t("Any; each takes one use"))
            : Texts.code(waiver.commit().hex()));
    if (!waiver.paths().isEmpty()) {
      members.with(t("Paths"), paths(waiver.paths()));
    }
  }

  private static void clearance(Members members, Terms.Clearance clearance) {
    members
        .with(t("Act"), Texts.label(clearance.act()))
        .with(t("Target"), clearance.target())
        .with(t("Digest"), Texts.code(clearance.digest()));
  }

  private static void grant(Members members, Terms.Grant grant) {
    members
        .with(t("For the team"), grant.holderName())
        .with(t("Repository"), grant.repository())
        .with(t("Access"), grant.write() ? t("Read and write") : t("Read"))
        .with(t("Paths"), paths(grant.paths()));
  }

  private static Component paths(List<String> paths) {
    return Boxes.div("paths", paths.stream().map(Texts::code).toArray(Component[]::new));
  }

  /** Each line starts with two characters that say whether it widens. */
  private static Component differences(List<String> lines) {
    Div differences = Boxes.div("differences");
    for (String line : lines) {
      differences.add(
          new Div(
              Texts.code(line.substring(2)),
              line.startsWith("!") ? Tone.WARNING.badge("Widens") : Tone.PLAIN.badge("Narrows")));
    }
    return differences;
  }
}
