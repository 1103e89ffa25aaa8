package org.countersign.console.roster;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.notification.Notification;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.Changed;
import org.countersign.core.request.RosterView;

/**
 * The dialogs by which one person changes a team's roster.
 *
 * @param afterAct brings the page up to date
 */
record RosterDesk(Caller caller, String team, Rosters rosters, Runnable afterAct) {
  void add(List<People.Person> outsiders) {
    Select<People.Person> person = Fields.choice("Person", outsiders, People.Person::name);
    person.clear();
    person.setHelperText(t("An admin of the organisation invites others, on the page People."));
    Map<TeamRole, Tick> ticks = ticks(List.of());
    Runnable add =
        () -> {
          if (person.isEmpty() || Tick.ticked(ticks).isEmpty()) {
            throw Refusal.badInput(
                "terms-invalid",
                "The person or the role is missing.",
                "Choose a person, and at least one role.");
          }
          tell(rosters.set(caller, team, person.getValue().id().toString(), Tick.ticked(ticks)));
        };
    new Confirmation("Add a person", "Add to the roster", add, person, stacked(ticks)).open();
  }

  void changeRoles(RosterView.Member member) {
    Map<TeamRole, Tick> ticks = ticks(member.roles());
    new Confirmation(
            t("Roles of %s", Texts.line(member.name())),
            "Save the roles",
            () -> tell(rosters.set(caller, team, member.id().toString(), Tick.ticked(ticks))),
            stacked(ticks),
            Texts.hint(
                "A new role needs approval. Taking one away does not, and without any they leave the team."))
        .open();
  }

  void addKey() {
    TextArea key =
        Fields.code("Public key", "The content of a file such as ~/.ssh/id_ed25519.pub.");
    key.setAutofocus(true);
    new Confirmation(
            "Add your SSH key",
            "Add the key",
            () -> tell(rosters.addKey(caller, team, key.getValue())),
            Texts.prose(
                t(
                    "With it you sign approvals, so that not even the server's operator can forge one. The private key stays with you.")),
            key)
        .open();
  }

  void removeKey(RosterView.Member member, String fingerprint) {
    new Confirmation(
            t("Remove this key of %s?", Texts.line(member.name())),
            "Remove the key",
            () -> {
              rosters.removeKey(caller, team, fingerprint);
              tell(Changed.AT_ONCE);
            },
            Texts.block(fingerprint),
            Texts.prose(t("New signatures by it are refused. Adding it again needs approval.")))
        .destructive()
        .open();
  }

  private void tell(Changed changed) {
    Notification.show(
        changed.applied()
            ? t("The roster is up to date.")
            : t("Not changed yet: %s waits for approval.", changed.request()));
    afterAct.run();
  }

  private static Map<TeamRole, Tick> ticks(List<TeamRole> held) {
    Map<TeamRole, Tick> ticks = new EnumMap<>(TeamRole.class);
    for (TeamRole role : TeamRole.values()) {
      String meaning =
          switch (role) {
            case ADMIN -> t("Changes the roster, the secrets and the keys.");
            case MEMBER -> t("Submits briefs, and steers their own tasks.");
            case LEAD -> t("Submits briefs, answers questions, and steers tasks.");
            case APPROVER -> t("Approves commits and requests, and retracts halts.");
          };
      ticks.put(role, new Tick(Texts.label(role), meaning, held.contains(role)));
    }
    return ticks;
  }

  private static Component stacked(Map<TeamRole, Tick> ticks) {
    return Boxes.div("stack tight", ticks.values().toArray(Component[]::new));
  }
}
