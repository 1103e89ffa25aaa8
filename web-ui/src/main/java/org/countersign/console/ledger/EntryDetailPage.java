package org.countersign.console.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.DescriptionList;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.Map;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.InclusionProof;
import org.countersign.core.signature.StrictBase64;

/** One entry of any kind, with its texts and the proof that the ledger holds it. */
@Dependent
@Route(value = "teams/:team/ledger/:index([0-9]{1,18})", layout = Frame.class)
public final class EntryDetailPage extends Page {
  private static final long serialVersionUID = 1L;

  private final LedgerBrowser browser;
  private final LedgerProofs proofs;

  @Inject
  EntryDetailPage(LedgerBrowser browser, LedgerProofs proofs) {
    this.browser = browser;
    this.proofs = proofs;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = parameter(event, "team");
    EntryView entry = browser.get(caller, team, Long.parseLong(parameter(event, "index")));
    String title = t("Entry %s", entry.index());
    if (entry.time() == null) {
      add(
          new H1(title),
          Tone.BAD.notice(
              "This is not what the server signed",
              Texts.prose(
                  told(String.valueOf(entry.problem()))
                      + " "
                      + t("Someone has changed the database. This command names each change:")),
              Boxes.copyable("the audit command", "countersign ledger audit --team " + team)));
      return title;
    }
    Div facts =
        Boxes.div(
            "facts",
            Texts.span("actor", entry.actorName()),
            Times.of(entry.time()),
            new Span(
                new Anchor(
                    SearchForm.address(team, Map.of("chain", entry.chain())),
                    Texts.line(t("All of %s", entry.task().orElse(entry.chain()))))));
    entry
        .task()
        .ifPresent(id -> facts.add(new Span(new Anchor(Links.task(team, id), t("Open the task")))));
    add(
        Boxes.div("heading", new H1(title + ": " + entry.kind()), facts),
        data(team, entry),
        proof(caller, team, entry));
    return title;
  }

  private static Component data(String team, EntryView entry) {
    DescriptionList members = Texts.recorded(new DescriptionList());
    members.addClassName("members");
    entry.data().stream()
        .sorted(Comparator.comparing(EntryView.Member::text))
        .forEach(member ->
            members.add(
                new DescriptionList.Term(
                    Texts.sentence(Texts.line(member.name()).replace('_', ' '))),
                new DescriptionList.Description(
                    member.value().isBlank()
                        ? Texts.hint(t("none"))
                        : Texts.prose(member.value()))));
    Section panel =
        Boxes.panel(
            "What it records",
            entry.data().isEmpty() ? Texts.hint("Only its kind, actor and time.") : members);
    if (entry.data().stream().anyMatch(EntryView.Member::text)) {
      Div erase = Boxes.row(ErasePage.link(team, "entry/" + entry.index(), t("Erase its texts")));
      entry
          .task()
          .ifPresent(
              id -> erase.add(ErasePage.link(team, "task/" + id, t("Erase all texts of %s", id))));
      panel.add(erase);
    }
    return panel;
  }

  private Component proof(Caller caller, String team, EntryView entry) {
    InclusionProof proof;
    try {
      proof = proofs.inclusion(caller, team, entry.index());
    } catch (Refusal refusal) {
      return Tone.BAD.notice("It has no proof", Texts.prose(told(refusal.getMessage())));
    }
    return Boxes.panel(
        "Proof",
        Boxes.row(
            Tone.GOOD.badge("Included"),
            new Span(
                t(
                    "The server checked its signature, and that its hash leads to the signed checkpoint."))),
        fold(
            t("The signed bytes"),
            new String(StrictBase64.decode(proof.entry(), "The entry"), UTF_8)),
        fold(
            t("Leaf hash, then the inclusion proof"),
            proof.leafHash() + "\n\n" + String.join("\n", proof.proof())),
        fold(t("Checkpoint"), proof.checkpoint()),
        Boxes.row(
            Links.download(
                "Download the proof",
                "%s-entry-%d.json".formatted(team, entry.index()),
                () -> Json.write(proof) + "\n")));
  }

  private static Fold fold(String title, String text) {
    return new Fold(new Span(title), () -> Boxes.div("padded", Texts.block(text)));
  }
}
