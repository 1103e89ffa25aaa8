package org.countersign.console.request;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import java.util.ArrayList;
import java.util.List;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Request;
import org.countersign.core.request.RequestView;

/** How requests are named and listed. */
public final class Labels {
  private Labels() {}

  /** Such as "Waiver W-1a2b3c4d". */
  static String title(RequestView request) {
    String kind =
        switch (request.kind()) {
          case WAIVER, CLEARANCE, GRANT, ACCESS -> Texts.label(request.kind());
          case DANGERS -> t("Dangerous changes");
          case POLICY, ROSTER, SECRET, SIGNER, ROTATION, PEER -> t("Change");
        };
    return kind + " " + request.id();
  }

  public static String check(Check check) {
    return switch (check) {
      case PATHS -> t("Changes stay inside the brief's Paths");
      case GATE_COMMAND -> t("The gate command succeeds");
      case REVIEW -> t("Enough reviews approve");
      case ADVISORY -> t("No advisory holds for a new dependency");
      case COOLDOWN -> t("New dependencies have been out for 14 days");
      case THREAT_SNAPSHOT -> t("The threat snapshots are fresh");
    };
  }

  static Span badge(Request.State state) {
    return switch (state) {
      case PENDING -> Tone.WARNING.badge("Waits for approval");
      case CONDITIONAL -> Tone.WARNING.badge("Conditions open");
      case IN_FORCE -> Tone.GOOD.badge("In force");
      case APPLIED, SPENT -> Tone.DONE.badge(Texts.label(state));
      case DECLINED, REVOKED -> Tone.BAD.badge(Texts.label(state));
      case WITHDRAWN, EXPIRED -> Tone.PLAIN.badge(Texts.label(state));
    };
  }

  public static Component row(RequestView request) {
    List<Component> facts = new ArrayList<>();
    facts.add(Texts.span("task-id", request.id()));
    facts.add(Texts.span("person", t("from %s", request.requested().by())));
    facts.add(Times.of(request.requested().at()));
    if (request.state().isOpenRelaxation()) {
      facts.add(new Span(uses(request)));
      facts.add(until(request));
    }
    return Links.item(
        Links.request(request.team(), request.id()),
        told(request.summary()),
        badge(request.state()),
        facts.toArray(Component[]::new));
  }

  /** It has no link, since its page is the owner's. */
  static Component held(RequestView grant) {
    return Boxes.div(
        "item",
        Texts.span("item-title", told(grant.summary())),
        badge(grant.state()),
        Boxes.div(
            "facts",
            Texts.span("task-id", grant.id()),
            Texts.span("team", t("from the team %s", grant.team())),
            new Span(uses(grant)),
            until(grant)));
  }

  /** Says that what was asked for has not happened yet. */
  public static Div waiting(String title, String team, String id) {
    return Tone.WARNING.notice(
        title,
        new Paragraph(
            around(
                "Nothing changes until an approver approves the request %s.",
                new Anchor(Links.request(team, id), id))));
  }

  static String uses(RequestView request) {
    return t("%d of %d used", request.uses().size(), request.maxUses());
  }

  private static Span until(RequestView request) {
    return around("until %s", Times.of(request.expiresAt()));
  }
}
