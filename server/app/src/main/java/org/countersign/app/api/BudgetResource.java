package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.budget.OrganisationBudgets;
import org.countersign.core.budget.Account;
import org.countersign.core.team.Budget;
import org.countersign.core.team.Cap;

/** The organisation's budget. */
@Service
@Path("budget")
@Produces(MediaType.APPLICATION_JSON)
public final class BudgetResource {
  private final OrganisationBudgets budgets;

  @Inject
  BudgetResource(OrganisationBudgets budgets) {
    this.budgets = budgets;
  }

  @GET
  @Summary("The caps over all teams.")
  public Budget getBudget(@Context SecurityContext context) {
    return budgets.get(caller(context));
  }

  @PUT
  @Path("{period}")
  @Summary("Sets the cap per_run, per_task, per_day or per_month. An empty one removes it.")
  public Budget setCap(
      @Context SecurityContext context, @PathParam("period") String period, Cap body) {
    return budgets.set(caller(context), Account.Period.ofKey(period), body);
  }
}
