package org.countersign.console.sandbox;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.team.CeilingFile;

/** Sets the organisation's ceiling. */
final class CeilingDialog {
  private static final String NO_BOUND = "";
  private static final Map<String, String> LABELS =
      Map.of(
          "profile", "Profile",
          "network", "Hosts",
          "services", "Services",
          "web_search", "Web search",
          "read", "Bots may read",
          "write", "Bots may write",
          "deny_read", "No bot may read",
          "storage", "Kept storage");
  private static final Map<String, String> EXAMPLES =
      Map.of(
          "network", "repo.example.org, *.example.org",
          "services", "db.example.org:5432. If this is empty, the hosts bound them",
          "read", "src/**, docs/**",
          "write", "src/**",
          "deny_read", "**/*.pem",
          "storage", "512MiB, for each");

  private CeilingDialog() {}

  static String label(String key) {
    return told(LABELS.getOrDefault(key, key));
  }

  static void open(OrganisationCeilings ceilings, Runnable done) {
    Map<String, List<String>> now = CeilingFile.entries(ceilings.get(SignedIn.caller()));
    Div form = Boxes.stack();
    Map<String, Supplier<String>> typed = new LinkedHashMap<>();
    for (String key : CeilingFile.KEYS) {
      List<String> entries = now.get(key);
      String value =
          entries == null ? NO_BOUND : entries.isEmpty() ? "none" : String.join(", ", entries);
      if (EXAMPLES.containsKey(key)) {
        TextField field = Fields.line(label(key), value, t("Such as %s.", told(EXAMPLES.get(key))));
        typed.put(key, field::getValue);
        form.add(field);
      } else {
        boolean profile = key.equals("profile");
        String bound = profile ? "exclusive" : "false";
        Tick tick =
            profile
                ? new Tick(
                    t("Every bot is exclusive"),
                    t("It gets its model and the paths that are named, and no more."),
                    value.equals(bound))
                : new Tick(
                    t("No web search"), t("No bot may use its provider's."), value.equals(bound));
        typed.put(key, () -> tick.isTicked() ? bound : NO_BOUND);
        form.add(tick);
      }
    }
    Runnable save =
        () -> {
          Map<String, List<String>> entries = new LinkedHashMap<>();
          typed.forEach((key, value) -> {
            if (!value.get().isBlank()) {
              entries.put(key, entriesOf(value.get()));
            }
          });
          ceilings.set(SignedIn.caller(), CeilingFile.ofOrganisation(entries));
          done.run();
        };
    new Confirmation(
            "The organisation's ceiling",
            "Set the ceiling",
            save,
            Texts.prose(
                t(
                    "It holds for all teams, from each task's next step on. An empty box sets no bound, and \"none\" allows nothing.")),
            form)
        .open();
  }

  private static List<String> entriesOf(String typed) {
    return typed.strip().equalsIgnoreCase("none")
        ? List.of()
        : Stream.of(typed.split(",", -1))
            .map(String::strip)
            .filter(entry -> !entry.isEmpty())
            .toList();
  }
}
