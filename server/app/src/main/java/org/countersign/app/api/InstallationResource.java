package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Inbox;
import org.countersign.app.harness.HarnessCatalogue;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.People;

/** The routes that belong to no team. */
@Service
@Path("/")
@Produces(MediaType.APPLICATION_JSON)
public final class InstallationResource {

  public record HarnessList(List<HarnessCatalogue.Entry> harnesses) {}

  public record Token(String token) {}

  public record Revocation(boolean revoked) {}

  private final People people;
  private final Credentials credentials;
  private final HarnessCatalogue harnesses;
  private final Inbox inbox;

  @Inject
  InstallationResource(
      People people, Credentials credentials, HarnessCatalogue harnesses, Inbox inbox) {
    this.people = people;
    this.credentials = credentials;
    this.harnesses = harnesses;
    this.inbox = inbox;
  }

  @GET
  @Path(OpenApi.PATH)
  @Summary("This document.")
  public byte[] describeApi() {
    return OpenApi.document().getBytes(UTF_8);
  }

  @GET
  @Path("me")
  @Summary("The person whom the token stands for.")
  public People.Person getMe(@Context SecurityContext context) {
    return people.me(caller(context));
  }

  @GET
  @Path("inbox")
  @Summary("All that waits for the caller, in all their teams.")
  public Inbox.Waiting getInbox(@Context SecurityContext context) {
    return inbox.of(caller(context));
  }

  @POST
  @Path("sign-in-links")
  @Summary("Makes a link that signs the caller in to the console, once and within an hour.")
  public Credentials.SignInLink makeSignInLink(@Context SecurityContext context) {
    return credentials.signInLink(caller(context));
  }

  @POST
  @Path("token")
  @Summary("Makes an API token for the caller, which ends the one that they made before.")
  public Token makeToken(@Context SecurityContext context) {
    return new Token(credentials.replaceToken(caller(context)));
  }

  @POST
  @Path("token/revoke")
  @Summary("Ends the API token that the caller made, if there is one.")
  public Revocation revokeToken(@Context SecurityContext context) {
    return new Revocation(credentials.revokeToken(caller(context)));
  }

  @GET
  @Path("harnesses")
  @Summary("The agent CLIs that can be installed.")
  public HarnessList listHarnesses() {
    return new HarnessList(harnesses.list());
  }

  @POST
  @Path("harnesses/{name}/install")
  @Summary("Installs the pinned version from npm, and answers when that is done.")
  public HarnessCatalogue.Entry installHarness(
      @Context SecurityContext context, @PathParam("name") String name) {
    return harnesses.install(caller(context), name);
  }

  @POST
  @Path("harnesses/{name}/versions/{version}/accept")
  @Summary("Installs an untested release of a harness, and lets bots name it.")
  public HarnessCatalogue.Entry acceptHarnessVersion(
      @Context SecurityContext context,
      @PathParam("name") String name,
      @PathParam("version") String version) {
    return harnesses.accept(caller(context), name, version);
  }

  @POST
  @Path("harnesses/{name}/versions/{version}/withdraw")
  @Summary("Ends the acceptance of an untested release.")
  public HarnessCatalogue.Entry withdrawHarnessVersion(
      @Context SecurityContext context,
      @PathParam("name") String name,
      @PathParam("version") String version) {
    return harnesses.withdraw(caller(context), name, version);
  }
}
