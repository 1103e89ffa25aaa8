package org.countersign.console.ledger;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.QueryParameters;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.countersign.app.audit.LedgerBrowser;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.audit.Spreadsheet;
import org.countersign.app.people.Caller;
import org.countersign.app.team.KeyChanges;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryPage;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.Search;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.text.Printable;

/** A team's ledger, newest first. The search is in the address, so that it can be passed on. */
@Dependent
@Route(value = "teams/:team/ledger", layout = Frame.class)
public final class LedgerPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE = 50;

  private final LedgerBrowser browser;
  private final LedgerProofs proofs;
  private final Teams teams;
  private final KeyChanges keys;

  @Inject
  LedgerPage(LedgerBrowser browser, LedgerProofs proofs, Teams teams, KeyChanges keys) {
    this.keys = keys;
    this.browser = browser;
    this.proofs = proofs;
    this.teams = teams;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    String team = teams.get(caller, parameter(event, "team")).name();
    QueryParameters query = event.getLocation().getQueryParameters();
    UnaryOperator<String> typed = name -> query.getSingleParameter(name).orElse("");
    Problem problem = new Problem();
    add(
        Boxes.div(
            "row spread",
            Boxes.heading(
                "Ledger",
                "Each step of a task and each change to the team, signed and in one order."),
            quiet(Links.audit(team), t("Audit"))),
        proofFiles(caller, team),
        new Fold(new Span(t("Keys")), () -> new KeysPanel(keys, caller, team)),
        new SearchForm(Links.ledger(team), typed)
            .box("words", t("Words"), "search", t("In texts and data"))
            .box("kind", t("Kind"), "text", "halt, approved")
            .box("actor", t("Actor"), "text", t("Person or bot"))
            .box("chain", t("Task or chain"), "text", "T-1, authority")
            .days(),
        problem);
    problem.attempt(() -> add(results(caller, team, Search.of(typed), typed.apply("after"))));
    add(Boxes.row(ErasePage.link(team, "", t("Erase texts or a person"))));
    return t("Ledger of %s", team);
  }

  private Component proofFiles(Caller caller, String team) {
    String checkpoint;
    try {
      checkpoint = proofs.checkpoint(caller, team);
    } catch (Refusal refusal) {
      return Tone.BAD.notice(
          "The ledger cannot be vouched for", Texts.prose(told(refusal.getMessage())));
    }
    String export = team + ".ledger.jsonl";
    String key = team + ".key";
    return new Fold(
        new Span(
            t(
                "Check it offline: the signed checkpoint covers entries 0 to %s",
                Checkpoint.claimedBy(checkpoint).size() - 1)),
        () ->
            Boxes.div(
                "stack tight padded",
                Boxes.row(
                    Downloads.link(
                        t("Download the export"), export, () -> proofs.export(caller, team)),
                    Links.download(
                        "Download the checkpoint",
                        team + ".checkpoint",
                        () -> proofs.checkpoint(caller, team)),
                    Links.download(
                        "Download the team's key",
                        key,
                        () -> teams.ledgerKey(caller, team).strip() + "\n")),
                Boxes.copyable(
                    "the verify command", "countersign ledger verify " + export + " --key " + key),
                Texts.hint(
                    "The export has every entry, but no texts and no people's names. Keep the checkpoint somewhere else:"
                        + " with --since, it shows whether a later export still has the same past.")));
  }

  private Component results(Caller caller, String team, Search typed, String after) {
    Search search = typed.in(Times.zone());
    EntryPage page = browser.list(caller, team, search, after, PAGE);
    if (page.entries().isEmpty()) {
      return Boxes.empty(
          "No entry fits",
          "Ask for less, or check the spelling.",
          Links.button(Links.ledger(team), "Show all entries"));
    }
    Div pages = Boxes.row();
    if (!after.isEmpty()) {
      pages.add(quiet(SearchForm.address(Links.ledger(team), typed.parts()), t("Newest")));
    }
    if (page.next() != null) {
      Map<String, String> older = new TreeMap<>(typed.parts());
      older.put("after", page.next());
      pages.add(quiet(SearchForm.address(Links.ledger(team), older), t("Older")));
    }
    Spreadsheet.Separator separator = Downloads.separator();
    return Boxes.panel(
        "Entries",
        Boxes.div(
            "entries",
            page.entries().stream().map(entry -> row(team, entry)).toArray(Component[]::new)),
        Boxes.div(
            "row spread",
            pages,
            Downloads.link(
                t("Download all that fit as CSV"),
                team + "-ledger.csv",
                () -> browser.csv(caller, team, search, separator))));
  }

  private static Component row(String team, EntryView entry) {
    Anchor row = new Anchor(Links.entry(team, entry.index()));
    row.addClassName("entry");
    row.add(Texts.span("index", Long.toString(entry.index())));
    if (entry.time() == null) {
      row.add(new Div(Tone.BAD.badge("Altered")));
    } else {
      row.add(
          new Div(
              Texts.recorded(Texts.span("strong", entry.kind())),
              Boxes.div(
                  "facts",
                  Texts.span("actor", entry.actorName()),
                  Times.of(entry.time()),
                  Texts.recorded(
                      Texts.span(
                          "chain", Printable.clip(entry.task().orElse(entry.chain()), 15))))));
    }
    row.add(Texts.recorded(Texts.span("gist clamp", entry.gist(240))));
    return row;
  }

  private static Anchor quiet(String address, String label) {
    Anchor link = Links.button(address, label);
    link.addClassName("quiet");
    return link;
  }
}
