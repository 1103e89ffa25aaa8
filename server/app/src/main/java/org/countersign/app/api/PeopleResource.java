package org.countersign.app.api;

import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Invitations;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.app.people.People.Person;
import org.countersign.app.people.PeopleRecord;
import org.countersign.app.people.Roles;
import org.jspecify.annotations.Nullable;

/** People and their invitations. A path names a person by id or by name. */
@Service
@Path("people")
@Produces(MediaType.APPLICATION_JSON)
public final class PeopleResource {
  public record PersonList(List<Person> people, List<Invitations.OpenLink> openLinks) {}

  public record NewPerson(String name) {}

  public record OrganisationRoles(List<OrganisationRole> roles) {}

  private final People people;
  private final Roles roles;
  private final PeopleRecord record;
  private final Invitations invitations;

  @Inject
  PeopleResource(People people, Invitations invitations, Roles roles, PeopleRecord record) {
    this.roles = roles;
    this.record = record;
    this.people = people;
    this.invitations = invitations;
  }

  @GET
  @Summary("Everybody, or only the person with this name or id.")
  public PersonList listPeople(
      @Context SecurityContext context, @QueryParam("person") @Nullable String person) {
    Caller caller = caller(context);
    List<Person> found = person == null ? people.list(caller) : List.of(people.get(caller, person));
    Set<UUID> ids = found.stream().map(Person::id).collect(Collectors.toSet());
    return new PersonList(
        found,
        invitations.open(caller).stream().filter(link -> ids.contains(link.person())).toList());
  }

  @POST
  @Summary("Adds a person, and makes a link that signs them in, once and within seven days.")
  public Invitation invitePerson(@Context SecurityContext context, NewPerson body) {
    return invitations.invite(caller(context), body.name());
  }

  @POST
  @Path("{person}/link")
  @Summary("Makes a new link for a person, which ends the earlier one.")
  public Invitation issueLink(
      @Context SecurityContext context, @PathParam("person") String person) {
    return invitations.link(caller(context), person);
  }

  @POST
  @Path("{person}/withdraw")
  @Summary("Ends a person's open link.")
  public Person withdrawLink(@Context SecurityContext context, @PathParam("person") String person) {
    return invitations.withdraw(caller(context), person);
  }

  @POST
  @Path("{person}/disable")
  @Summary("Ends a person's tokens, links and console sessions, for good.")
  public Person disablePerson(
      @Context SecurityContext context, @PathParam("person") String person) {
    return invitations.disable(caller(context), person);
  }

  @PUT
  @Path("{person}/roles")
  @Summary("Gives a person exactly these roles in the organisation.")
  public Person setOrganisationRoles(
      @Context SecurityContext context,
      @PathParam("person") String person,
      OrganisationRoles body) {
    return roles.set(caller(context), person, Set.copyOf(body.roles()));
  }

  @GET
  @Path("record")
  @Summary("Who was let in, given a role or a token, or shut out, newest first.")
  public PeopleRecord.Lines getPeopleRecord(
      @Context SecurityContext context,
      @QueryParam("after") @Nullable Long after,
      @QueryParam("limit") @DefaultValue("100") int limit) {
    return record.read(caller(context), after, limit);
  }
}
