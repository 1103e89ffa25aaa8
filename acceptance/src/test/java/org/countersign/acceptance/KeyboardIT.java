package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.WaitForSelectorState;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Slow
class KeyboardIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  @Test
  void aTaskIsApprovedByKeyboardAlone() {
    SampleTeam team = new SampleTeam(Installation.shared()).apply();
    TaskView task = team.run(SampleTeam.BRIEF);
    Visitor visitor = CHROMIUM.signIn("/teams/" + team.name);

    enter(visitor, visitor.the(AriaRole.LINK, "Skip to the content"));
    enter(visitor, visitor.find("a.card"));
    enter(visitor, visitor.button("Approve and merge " + task.head().shortId()));
    enter(visitor, visitor.button("Approve " + task.head().shortId()));

    visitor.panel("Evidence").waitFor();
    assertThat(team.show(task.id()).state()).isEqualTo(TaskState.MERGED);
  }

  private static void enter(Visitor visitor, Locator target) {
    target.waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.ATTACHED));
    visitor.rest();
    for (int presses = 0;
        !target.evaluate("it => it == document.activeElement").equals(true);
        presses++) {
      assertThat(presses).as("presses of Tab").isLessThan(25);
      visitor.page().keyboard().press("Tab");
    }
    visitor.page().keyboard().press("Enter");
  }
}
