package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import java.util.List;
import org.countersign.console.form.Advice;
import org.countersign.console.form.Form;
import org.countersign.console.page.Problem;
import org.countersign.core.Refusal;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.TeamDocument;

/** Does work for forms, and shows its failure at the field, or else below them. */
public final class Attempts extends Div {
  private static final long serialVersionUID = 1L;

  private final Problem problem = new Problem();

  public Attempts() {
    add(problem);
    setVisible(false);
  }

  public void attempt(List<? extends Form> forms, Runnable work) {
    problem.attempt(() -> {
      try {
        work.run();
      } catch (Misfit misfit) {
        if (forms.stream().noneMatch(form -> form.blame(misfit))) {
          throw elsewhere(misfit);
        }
      }
    });
    setVisible(problem.isVisible());
  }

  /** The value is not on this page, as when a bot still names a provider that is removed. */
  static Refusal elsewhere(Misfit misfit) {
    String advice = Advice.of(misfit.refusal());
    List<String> path = misfit.path();
    return Refusal.badInput(
        misfit.refusal().code(),
        path.size() > 1 && TeamDocument.isList(path.getFirst())
            ? t("This does not fit %s, which has to change first: %s", path.get(1), advice)
            : advice,
        "");
  }
}
