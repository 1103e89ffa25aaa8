package org.countersign.console.dependency;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextField;
import java.util.Map;
import java.util.function.Consumer;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.dependency.Registry;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;

/** Where each ecosystem's release dates come from. */
public final class RegistriesPanel {
  private RegistriesPanel() {}

  public static Component of(
      ThreatSettings settings, boolean admin, Consumer<ThreatChange> change) {
    Div rows = Boxes.div("rows");
    for (Ecosystem ecosystem : Ecosystem.values()) {
      String address = settings.mirrors().getOrDefault(Registry.mirrorName(ecosystem), "");
      Div top =
          Boxes.div(
              "row spread",
              Boxes.row(
                  Texts.name(ecosystem.title()),
                  address.isEmpty()
                      ? Tone.WARNING.badge(t("No registry"))
                      : Texts.span("hint", address)));
      if (admin) {
        top.add(
            Boxes.action(
                t("Set the registry"), ecosystem.title(), () -> name(ecosystem, address, change)));
      }
      rows.add(top);
    }
    return Boxes.panel(
        t("Release dates"),
        Texts.hint(
            t(
                "A new dependency must have been out for 14 days. Without a registry to ask, it needs a waiver.")),
        rows);
  }

  private static void name(Ecosystem ecosystem, String before, Consumer<ThreatChange> change) {
    TextField address =
        Fields.line(
            t("Address of the registry"),
            before,
            t(
                "The public one or your company's mirror. An internal one needs the operator's permit."));
    address.setAutofocus(true);
    new Confirmation(
            ecosystem.title(),
            t("Save the address"),
            () ->
                change.accept(
                    ThreatChange.ofMirrors(
                        Map.of(Registry.mirrorName(ecosystem), address.getValue()))),
            address)
        .open();
  }
}
