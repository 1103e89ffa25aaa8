package org.countersign.core.monitoring;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.text.Place;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** What the operator wrote in {@code monitoring.conf}. What is absent is off. */
public record MonitoringSettings(
    @Nullable Metrics metrics,
    boolean jsonLogs,
    @Nullable Receiver traces,
    @Nullable Receiver siem) {
  public static final MonitoringSettings OFF = new MonitoringSettings(null, false, null, null);

  /** Where metrics are served. Only a port on loopback may go without a token. */
  public record Metrics(String address, int port, @Nullable String token) {
    @Override
    public String toString() {
      return address + ":" + port;
    }
  }

  /**
   * Reads the home's settings, if it has any.
   *
   * @throws Refusal with the code {@code bad-monitoring-setting}
   */
  public static MonitoringSettings of(Home home, CompanyNetwork.Disk disk) {
    Path file = home.monitoringSettings();
    try {
      return new MonitoringFile(file, disk).read(TextFile.decode(disk.read(file), file.toString()));
    } catch (NoSuchFileException e) {
      return OFF;
    } catch (IOException e) {
      throw new Place(file.toString(), 0)
          .refusal(
              MonitoringFile.CODE,
              "it cannot be read.",
              "Make it a file that the server's user may read.");
    }
  }

  public String describe() {
    return "metrics: %s; logs: %s; traces: %s; SIEM: %s"
        .formatted(
            Objects.toString(metrics, "off"),
            jsonLogs ? "json" : "text",
            Objects.toString(traces, "off"),
            Objects.toString(siem, "off"));
  }
}
