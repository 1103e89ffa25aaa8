package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.countersign.app.api.SignIn.caller;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import org.countersign.app.Service;
import org.countersign.app.monitoring.Monitoring;
import org.countersign.core.monitoring.MonitoringStatus;

/** What the operator watches the installation with. */
@Service
@Path("monitoring")
@Produces(MediaType.APPLICATION_JSON)
public final class MonitoringResource {
  private final Monitoring monitoring;

  @Inject
  MonitoringResource(Monitoring monitoring) {
    this.monitoring = monitoring;
  }

  @GET
  @Summary("What monitoring.conf has switched on, and how far the SIEM has got.")
  public MonitoringStatus getMonitoring(@Context SecurityContext context) {
    return monitoring.status(caller(context));
  }

  @GET
  @Path("metrics")
  @Produces(Monitoring.METRICS_TYPE)
  @Summary("The metrics of the server that answers, in Prometheus's text format.")
  public byte[] getMetrics(@Context SecurityContext context) {
    return monitoring.metrics(caller(context)).getBytes(UTF_8);
  }
}
