package org.countersign.console.records;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.QueryParameters;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.countersign.app.audit.Spreadsheet;
import org.countersign.app.people.Caller;
import org.countersign.app.records.ReadRecord;
import org.countersign.console.ledger.Downloads;
import org.countersign.console.ledger.SearchForm;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.records.Read;
import org.countersign.core.records.Read.ReadPage;
import org.countersign.core.records.Read.What;
import org.countersign.core.records.ReadSearch;

/** The read record, newest first. The search is in the address, so that it can be passed on. */
@Dependent
@Route(value = Links.READS, layout = Frame.class)
public final class ReadsPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE = 50;

  private final ReadRecord reads;

  @Inject
  ReadsPage(ReadRecord reads) {
    this.reads = reads;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    reads.requireReader(caller);
    QueryParameters query = event.getLocation().getQueryParameters();
    UnaryOperator<String> typed = name -> query.getSingleParameter(name).orElse("");
    Map<String, String> kinds = new LinkedHashMap<>();
    kinds.put("", t("Anything"));
    kinds.put(ReadSearch.EXPORTS, t("Any export"));
    for (What what : What.values()) {
      kinds.put(what.word(), label(what));
    }
    Problem problem = new Problem();
    add(
        Boxes.heading(
            t("Read record"),
            t("Who read or exported what. Reading the same again within an hour adds no line.")),
        new SearchForm(Links.READS, typed)
            .choice("what", t("What"), kinds)
            .box("person", t("Reader"), "text", t("Name"))
            .box("team", t("Team"), "text", "")
            .box("subject", t("Task or person"), "text", "T-1")
            .days(),
        problem);
    problem.attempt(() -> add(results(caller, ReadSearch.of(typed), typed.apply("after"))));
    return t("Read record");
  }

  private Component results(Caller caller, ReadSearch typed, String after) {
    ReadSearch search = typed.in(Times.zone());
    ReadPage page = reads.list(caller, search, after, PAGE);
    if (page.reads().isEmpty()) {
      return Boxes.empty(
          t("No line fits"),
          t("Ask for less, or check the spelling."),
          Links.button(Links.READS, t("Show all lines")));
    }
    Div pages = Boxes.row();
    if (!after.isEmpty()) {
      pages.add(link(typed.parts(), t("Newest")));
    }
    if (page.next() != null) {
      Map<String, String> older = new TreeMap<>(typed.parts());
      older.put("after", page.next());
      pages.add(link(older, t("Older")));
    }
    Spreadsheet.Separator separator = Downloads.separator();
    return Boxes.panel(
        t("Reads and exports"),
        Boxes.div("rows", page.reads().stream().map(ReadsPage::row).toArray(Component[]::new)),
        Boxes.div(
            "row spread",
            pages,
            Downloads.link(
                t("Download all that fit as CSV"),
                "read-record.csv",
                () -> reads.csv(caller, search, separator))));
  }

  private static Component row(Read read) {
    Div facts = Boxes.div("facts");
    Stream.of(
            read.team(),
            read.subject(),
            read.detail().substring(0, Math.min(10, read.detail().length())))
        .filter(fact -> fact != null && !fact.isEmpty())
        .forEach(fact -> facts.add(Texts.span("", fact)));
    Div line =
        Boxes.row(
            Texts.span("strong", read.name()),
            (read.exported() ? Tone.WARNING : Tone.PLAIN).badge(label(read.what())),
            facts);
    Div when = Boxes.div("facts");
    if (read.via() != Read.Via.SIGN_IN) {
      when.add(
          new Span(
              read.via() == Read.Via.SERVICE_TOKEN
                  ? t("with a service's token")
                  : t("with a named token")));
    }
    when.add(Times.of(read.at()));
    return Boxes.div("row spread", line, when);
  }

  private static Anchor link(Map<String, String> parts, String label) {
    Anchor link = Links.button(SearchForm.address(Links.READS, parts), label);
    link.addClassName("quiet");
    return link;
  }

  private static String label(What what) {
    return switch (what) {
      case TASK -> t("Task");
      case TASK_LIST -> t("List of tasks");
      case GOAL -> t("Goal");
      case MEMORY -> t("Memory");
      case DIFF -> t("Diff");
      case LOG -> t("Log");
      case PROMPT -> t("Prompt");
      case LEDGER -> t("Ledger");
      case ENTRY -> t("Ledger entry");
      case READ_RECORD -> t("Read record");
      case BUNDLE -> t("Export of a commit");
      case FILE_LIST -> t("List of files");
      case FILE -> t("File");
      case FILE_DOWNLOAD -> t("Download of files");
      case ENVELOPE -> t("Envelope");
      case EVIDENCE -> t("Export of evidence");
      case LEDGER_CSV -> t("Export of the ledger as CSV");
      case LEDGER_EXPORT -> t("Export of the ledger");
      case TEAM_EXPORT -> t("Team export");
      case PERSON_EXPORT -> t("Export of personal data");
      case READ_RECORD_CSV -> t("Export of the read record");
    };
  }
}
