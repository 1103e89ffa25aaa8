package org.countersign.app.budget;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.core.budget.Account;
import org.countersign.core.team.Cap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrganisationBudgetsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "update person set operator = true where id = ?",
        "update person set operator = true, operator_seal = (select max(operator_seal) from person) where id = ?",
        "insert into organisation_role (person_id, role, seal) select ?, 'ADMIN', max(operator_seal) from person"
      })
  void aForgedOperatorOrAdminCannotRaiseOrRemoveACap(String forgery) {
    UUID organisation = TestDatabase.newOrganisation();
    Caller operator = Services.newPerson(organisation, true);
    Caller forged = Services.newPerson(organisation, false);
    OrganisationBudgets budgets = get(OrganisationBudgets.class);
    budgets.set(operator, Account.Period.DAY, new Cap(100L, null));

    assertThat(TestDatabase.asOwner(organisation, forgery, forged.person())).isOne();

    refuses("role-missing", () -> budgets.set(forged, Account.Period.DAY, new Cap(999L, null)));
    refuses("role-missing", () -> budgets.set(forged, Account.Period.DAY, new Cap(null, null)));
    assertThat(budgets.get(operator).perDay().tokens()).isEqualTo(100);
  }
}
