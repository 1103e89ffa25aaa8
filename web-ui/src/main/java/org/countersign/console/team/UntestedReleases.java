package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.team.TeamView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;

/** The untested releases of one harness that a team's bots name, or that are accepted. */
final class UntestedReleases {
  private UntestedReleases() {}

  /** {@code accept} and {@code withdraw} take a version. */
  static Div of(
      HarnessInstalls.Status status,
      List<TeamView.Bot> bots,
      Consumer<String> accept,
      Consumer<String> withdraw) {
    HarnessCatalogue.Entry entry = status.entry();
    Stream<String> named =
        bots.stream()
            .filter(bot -> bot.harness().word().equals(entry.name()))
            .flatMap(bot -> Stream.ofNullable(bot.version()));
    Div rows = Boxes.div("stack tight");
    for (String version :
        Stream.concat(named, entry.accepted().stream())
            .filter(each -> !each.equals(entry.version()))
            .distinct()
            .toList()) {
      String release = entry.name() + " " + version;
      boolean accepted = entry.accepted().contains(version);
      Button act =
          accepted
              ? Boxes.action(
                  t("Withdraw"),
                  release,
                  () -> confirmWithdrawal(release, () -> withdraw.accept(version)))
              : Boxes.action(
                  t("Accept"), release, () -> confirm(release, () -> accept.accept(version)));
      act.setEnabled(!status.installing());
      rows.add(
          Boxes.div(
              "row spread",
              Boxes.row(
                  Texts.span("hint", release),
                  accepted
                      ? Tone.WARNING.badge(t("Untested, accepted"))
                      : Tone.BAD.badge(t("Untested, refused"))),
              act));
    }
    rows.setVisible(rows.getChildren().findAny().isPresent());
    return rows;
  }

  private static void confirm(String release, Runnable accept) {
    new Confirmation(
            t("Accept %s", release),
            t("Install and accept"),
            accept,
            Texts.prose(
                t(
                    "Countersign is not tested with this release. It may load a repository's hooks or settings, or report in a way that cannot be read. The sandbox and the gateway hold as before.")))
        .open();
  }

  private static void confirmWithdrawal(String release, Runnable withdraw) {
    new Confirmation(
            t("Withdraw %s", release),
            t("Withdraw"),
            withdraw,
            Texts.prose(t("No further run starts with this release, in any team.")))
        .open();
  }
}
