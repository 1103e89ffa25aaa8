package org.countersign.app.gateway;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.logging.Logger;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.monitoring.JsonLog;
import org.countersign.app.monitoring.Telemetry;
import org.countersign.app.store.Database;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.Uplink;
import org.countersign.kubernetes.Entrance;

/**
 * The gateway as a process of its own, with its own database role and the provider wrapping key
 * alone.
 */
public final class GatewayMain {
  private static final int PORT = 7080;
  private static final int CANARY_PORT = 7081;

  /** Within the grace period that the chart gives it. */
  private static final Duration DRAINING = Duration.ofSeconds(40);

  private GatewayMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    try {
      start(new Home(Path.of(System.getenv().getOrDefault(Home.VARIABLE, "."))));
    } catch (Refusal refusal) {
      System.err.println(refusal.getMessage());
      System.exit(refusal.kind().exitStatus());
    }
    Thread.currentThread().join();
  }

  private static void start(Home home) {
    MonitoringSettings monitoring = MonitoringSettings.of(home, Files::readAllBytes);
    if (monitoring.jsonLogs()) {
      JsonLog.start(home);
    }
    CompanyNetwork network = CompanyNetwork.of(home, Files::readAllBytes);
    Database database = Database.plain(DatabaseSettings.of(home), home);
    Uplink uplink = new Uplink(network);
    Telemetry telemetry = Telemetry.ofGateway(monitoring, uplink, database);
    Gateway gateway = new Gateway(uplink);
    TicketDoors doors =
        new TicketDoors(database, new WrappingKeys(home), gateway, Clock.systemUTC());
    Entrance entrance = new Entrance(PodAddress.own(), PORT, CANARY_PORT, doors);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              try (database;
                  telemetry;
                  gateway;
                  entrance;
                  doors) {
                entrance.drain(DRAINING);
              }
            }));
    Logger.getLogger(GatewayMain.class.getName())
        .info("The gateway serves on port " + PORT + "; " + network.describe() + ".");
  }
}
