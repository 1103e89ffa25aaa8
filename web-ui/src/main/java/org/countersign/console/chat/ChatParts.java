package org.countersign.console.chat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.H2;
import com.vaadin.flow.component.html.NativeButton;
import java.util.List;
import java.util.function.Consumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;

/** What stands in a chat before there is one. */
final class ChatParts {
  private ChatParts() {}

  /** {@code begin} puts a starter's words into the person's message. */
  static Div greeting(Consumer<String> begin) {
    Div starters = Boxes.div("starters");
    for (String words :
        List.of(
            t("How does the work stand?"),
            t("What is waiting for me?"),
            t("Draft a brief for this:"),
            t("Plan this goal:"))) {
      NativeButton starter = new NativeButton(words, _ -> begin.accept(words + " "));
      starters.add(starter);
    }
    return Boxes.div(
        "greeting",
        new H2(t("What should the team do?")),
        Texts.hint("A small change or a whole goal, in your own words."),
        starters);
  }

  static Div noLead(String team, boolean admin) {
    Div empty =
        Boxes.empty(
            "This team has no lead yet",
            "The lead is a bot that you talk to. It drafts briefs and goals for you to confirm, and has no shell and no repository.");
    empty.add(
        admin
            ? Links.button(Links.settings(team) + "/bots/edit?role=lead", "Add a lead")
            : Texts.prose(t("An admin of the team can add one under Settings.")));
    return empty;
  }
}
