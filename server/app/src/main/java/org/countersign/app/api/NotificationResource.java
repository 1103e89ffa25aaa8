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
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.notify.Deliveries;
import org.countersign.app.notify.MailAddresses;
import org.countersign.app.notify.MailServers;
import org.countersign.app.notify.Webhooks;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailAddress.MailAddressForm;
import org.countersign.core.notify.MailServer.MailServerForm;
import org.countersign.core.notify.MailServer.MailSetup;
import org.countersign.core.notify.Sending;
import org.countersign.core.notify.Sending.DeliveryPage;
import org.countersign.core.notify.Webhook.MadeWebhook;
import org.countersign.core.notify.Webhook.WebhookForm;
import org.countersign.core.notify.Webhook.WebhookList;

/** Mail and webhooks that tell when something waits for a person. */
@Service
@Path("notifications")
@Produces(MediaType.APPLICATION_JSON)
public final class NotificationResource {
  private final MailAddresses addresses;
  private final MailServers servers;
  private final Webhooks webhooks;
  private final Deliveries deliveries;

  @Inject
  NotificationResource(
      MailAddresses addresses, MailServers servers, Webhooks webhooks, Deliveries deliveries) {
    this.addresses = addresses;
    this.servers = servers;
    this.webhooks = webhooks;
    this.deliveries = deliveries;
  }

  @GET
  @Path("address")
  @Summary("The caller's mail address and language.")
  public MailAddress getMailAddress(@Context SecurityContext context) {
    return addresses.get(caller(context));
  }

  @PUT
  @Path("address")
  @Summary("Sets them. An empty address ends the mail.")
  public MailAddress setMailAddress(@Context SecurityContext context, MailAddressForm body) {
    return addresses.set(caller(context), body);
  }

  @POST
  @Path("address/test")
  @Summary("Sends the caller a mail, and says how that went.")
  public Sending testMail(@Context SecurityContext context) {
    return deliveries.testMail(caller(context));
  }

  @GET
  @Path("mail-server")
  @Summary("The organisation's SMTP server, without its password.")
  public MailSetup getMailServer(@Context SecurityContext context) {
    return servers.get(caller(context));
  }

  @PUT
  @Path("mail-server")
  @Summary("Sets it. The password may be left out while server, security and user stay.")
  public MailSetup setMailServer(@Context SecurityContext context, MailServerForm body) {
    return servers.set(caller(context), body);
  }

  @POST
  @Path("mail-server/remove")
  @Summary("Ends all mail of the organisation.")
  public MailSetup removeMailServer(@Context SecurityContext context) {
    return servers.remove(caller(context));
  }

  @GET
  @Path("webhooks")
  @Summary("The organisation's webhooks, without their paths and secrets.")
  public WebhookList listWebhooks(@Context SecurityContext context) {
    return webhooks.list(caller(context));
  }

  @POST
  @Path("webhooks")
  @Summary("Adds one, and shows its secret this once.")
  public MadeWebhook addWebhook(@Context SecurityContext context, WebhookForm body) {
    return webhooks.add(caller(context), body);
  }

  @POST
  @Path("webhooks/{webhook}/remove")
  @Summary("Removes it, with its deliveries.")
  public WebhookList removeWebhook(
      @Context SecurityContext context, @PathParam("webhook") String webhook) {
    return webhooks.remove(caller(context), webhook);
  }

  @POST
  @Path("webhooks/{webhook}/test")
  @Summary("Sends it a signed test, and says how that went.")
  public Sending testWebhook(
      @Context SecurityContext context, @PathParam("webhook") String webhook) {
    return deliveries.testWebhook(caller(context), webhook);
  }

  @GET
  @Path("deliveries")
  @Summary("Deliveries of the last 30 days, newest first. `after` takes a page's `next`.")
  public DeliveryPage listDeliveries(
      @Context SecurityContext context,
      @QueryParam("failing") @DefaultValue("false") boolean failing,
      @QueryParam("after") @DefaultValue("") String after,
      @QueryParam("limit") @DefaultValue("50") int limit) {
    return deliveries.list(caller(context), failing, after.isEmpty() ? null : id(after), limit);
  }

  @POST
  @Path("deliveries/{delivery}/retry")
  @Summary("Tries a failed one again now, and says how that went.")
  public Sending retryDelivery(
      @Context SecurityContext context, @PathParam("delivery") String delivery) {
    return deliveries.retry(caller(context), id(delivery));
  }

  private static UUID id(String typed) {
    try {
      return UUID.fromString(typed);
    } catch (IllegalArgumentException e) {
      throw JsonBodies.bad("That is not the id of a delivery.");
    }
  }
}
