package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.core.lead.DraftView;

/** A draft, to edit in place and confirm. What is started is the text that the person sees. */
public final class DraftCard extends Div {
  private static final long serialVersionUID = 1L;

  private final TextArea brief = new TextArea();
  private final Problem problem = new Problem();
  private DraftView seen;

  public DraftCard(Caller caller, Drafts drafts, DraftView draft, Runnable afterAct) {
    seen = draft;
    brief.addClassName("mono");
    brief.setAriaLabel(t("Brief"));
    brief.setMaxRows(16);
    brief.setValue(Texts.lines(draft.brief().strip()));
    Button start =
        Boxes.primary(
            "Confirm and start",
            () ->
                problem.attempt(() -> {
                  if (!brief.getValue().equals(seen.brief().strip())) {
                    seen =
                        drafts.edit(
                            caller, seen.team(), seen.id(), brief.getValue(), seen.revision());
                  }
                  drafts.confirm(caller, seen.team(), seen.id(), seen.revision());
                  afterAct.run();
                }));
    Button drop =
        new Button(
            t("Drop"),
            _ ->
                problem.attempt(() -> {
                  drafts.drop(caller, seen.team(), seen.id());
                  afterAct.run();
                }));
    addClassNames("stack", "tight");
    add(brief, problem, Boxes.row(start, drop, Texts.hint("You can edit it here first.")));
  }

  /** A rewrite by the lead, or in another window, replaces the text. */
  void show(DraftView draft) {
    if (draft.revision() != seen.revision()) {
      seen = draft;
      brief.setValue(Texts.lines(draft.brief().strip()));
    }
  }
}
