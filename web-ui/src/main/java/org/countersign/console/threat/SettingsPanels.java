package org.countersign.console.threat;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.countersign.console.dependency.RegistriesPanel;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Source;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatSettings.Mode;

/** The mode, the sources and the trusted keys, each shown where it matters. */
final class SettingsPanels {
  private final boolean admin;
  private final Consumer<ThreatChange> change;
  private final Live<Mode> mode = new Live<>("stack", this::mode);
  private final Live<ThreatSettings> keys = new Live<>("stack", this::keys);
  private final Live<ThreatSettings> sources = new Live<>("stack", this::sources);

  SettingsPanels(boolean admin, Consumer<ThreatChange> change) {
    this.admin = admin;
    this.change = change;
  }

  void show(ThreatSettings settings) {
    mode.show(settings.mode());
    keys.show(
        settings.mode() == Mode.BUNDLES || !settings.trustedKeys().isEmpty() ? settings : null);
    sources.show(settings);
  }

  Component mode() {
    return mode;
  }

  private Component mode(Mode now) {
    Div row =
        Boxes.div(
            "row spread",
            Boxes.row(
                (now == Mode.OFF ? Tone.PLAIN.badge(t("Off")) : Tone.GOOD.badge(t("On"))),
                new Span(meaning(now))));
    if (admin) {
      row.add(
          now == Mode.OFF
              ? Boxes.primary(t("Turn on"), () -> choose(Mode.FETCH))
              : Boxes.row(
                  Boxes.action(t("Change"), t("Threat intelligence"), () -> choose(now)),
                  Boxes.action(t("Turn off"), t("Threat intelligence"), this::turnOff)));
    }
    return Boxes.panel(t("Threat intelligence"), row);
  }

  private void choose(Mode first) {
    Select<Mode> choice =
        Fields.choice(
            t("Where snapshots come from"),
            List.of(Mode.FETCH, Mode.BUNDLES),
            SettingsPanels::meaning);
    choice.setValue(first);
    new Confirmation(
            t("Threat intelligence"),
            t("Use this source"),
            () -> change.accept(ThreatChange.of(choice.getValue())),
            choice,
            Texts.hint(
                t("Until the first snapshots are there, tasks that add dependencies are blocked.")))
        .open();
  }

  private void turnOff() {
    new Confirmation(
            t("Turn threat intelligence off?"),
            t("Turn off"),
            () -> change.accept(ThreatChange.of(Mode.OFF)),
            Texts.prose(t("New dependencies are not checked.")),
            Texts.prose(
                t("Each team's ledger and everybody's overview will say that you turned it off.")))
        .destructive()
        .open();
  }

  private static String meaning(Mode mode) {
    return switch (mode) {
      case OFF -> t("The server calls no feed.");
      case FETCH -> t("The server fetches the feeds every six hours.");
      case BUNDLES -> t("Signed bundles are imported, for a closed network.");
    };
  }

  Component keys() {
    return keys;
  }

  private Component keys(ThreatSettings settings) {
    Section panel = Boxes.panel(t("Trusted keys"));
    if (settings.trustedKeys().isEmpty()) {
      panel.add(
          Texts.hint(t("Make a bundle on a connected machine, and trust the key that it prints.")),
          Boxes.copyable(
              t("the command"), "countersign threats bundle --key threats.key --out threats.zip"));
    }
    for (String key : settings.trustedKeys()) {
      Div row = Boxes.div("row spread", Texts.code(key));
      if (admin) {
        row.add(Boxes.action(t("Remove"), key, () -> distrust(key)));
      }
      panel.add(row);
    }
    if (admin) {
      panel.add(Boxes.row(new Button(t("Trust a key"), _ -> trust())));
    }
    return panel;
  }

  private void trust() {
    TextField key =
        Fields.line(
            t("Public key"),
            "",
            t("Whoever holds its secret half decides what counts as a known threat."));
    key.setAutofocus(true);
    new Confirmation(
            t("Trust a key"),
            t("Trust this key"),
            () -> change.accept(ThreatChange.ofKeys(List.of(key.getValue()), List.of())),
            key)
        .open();
  }

  private void distrust(String key) {
    new Confirmation(
            t("Stop trusting this key?"),
            t("Remove"),
            () -> change.accept(ThreatChange.ofKeys(List.of(), List.of(key))),
            Texts.code(key),
            Texts.prose(t("The snapshots that it signed are dropped.")))
        .destructive()
        .open();
  }

  Component sources() {
    return sources;
  }

  private Component sources(ThreatSettings settings) {
    Div rows = Boxes.div("rows");
    for (Source source : Source.values()) {
      Optional<Feed> optional =
          Stream.of(Feed.values())
              .filter(feed -> feed.source() == source && !feed.isEssential())
              .findFirst();
      Div name = Boxes.row(Texts.name(source.name()));
      if (settings.mirrors().containsKey(source.word())) {
        name.add(Tone.PLAIN.badge(t("Mirror")));
      }
      boolean leftOut = optional.filter(settings.without()::contains).isPresent();
      if (leftOut) {
        name.add(Tone.WARNING.badge(t("Left out")));
      }
      Div top = Boxes.div("row spread", name);
      if (admin) {
        Div actions = Boxes.row();
        optional.ifPresent(feed ->
            actions.add(
                Boxes.action(
                    leftOut ? t("Include") : t("Leave out"),
                    source.name(),
                    () -> toggle(settings, feed))));
        actions.add(Boxes.action(t("Set a mirror"), source.name(), () -> mirror(settings, source)));
        top.add(actions);
      }
      rows.add(new Div(top, Texts.span("hint", settings.addressOf(source))));
    }
    return Boxes.stack(
        RegistriesPanel.of(settings, admin, change), Boxes.panel(t("Sources"), rows));
  }

  private void toggle(ThreatSettings settings, Feed feed) {
    List<Feed> without = new ArrayList<>(settings.without());
    if (!without.remove(feed)) {
      without.add(feed);
    }
    change.accept(new ThreatChange(null, without, null, null, null));
  }

  private void mirror(ThreatSettings settings, Source source) {
    TextField address =
        Fields.line(
            t("Address of the mirror"),
            settings.mirrors().getOrDefault(source.word(), ""),
            t(
                "Leave it empty to fetch from the publisher. An internal one needs the operator's permit."));
    address.setAutofocus(true);
    new Confirmation(
            source.name(),
            t("Save the address"),
            () -> change.accept(ThreatChange.ofMirrors(Map.of(source.word(), address.getValue()))),
            address)
        .open();
  }
}
