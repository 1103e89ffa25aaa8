package org.countersign.app.server;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.time.Clock;
import org.countersign.app.Service;
import org.countersign.app.git.Clones;
import org.countersign.app.harness.HarnessInstaller;
import org.countersign.app.snapshot.Snapshots;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.SandboxTrust;
import org.countersign.gateway.Uplink;

/** Makes the plain classes injectable. */
@Service
class Parts {
  @Produces
  @Singleton
  Home home() {
    return ServerHome.find();
  }

  @Produces
  @Singleton
  ServerSettings serverSettings(Home home) {
    return ServerSettings.of(home, Files::readAllBytes);
  }

  @Produces
  @Singleton
  RunnerSettings runnerSettings(Home home) {
    return RunnerSettings.of(home, Files::readAllBytes);
  }

  @Produces
  @Singleton
  MonitoringSettings monitoringSettings(Home home) {
    return MonitoringSettings.of(home, Files::readAllBytes);
  }

  @Produces
  @Singleton
  Clock clock() {
    return Clock.systemUTC();
  }

  @Produces
  @Singleton
  CompanyNetwork network(Home home) {
    return CompanyNetwork.of(home, Files::readAllBytes);
  }

  @Produces
  @Singleton
  Uplink uplink(CompanyNetwork network) {
    return new Uplink(network);
  }

  @Produces
  @Singleton
  SandboxTrust sandboxTrust(Home home, CompanyNetwork network) {
    return new SandboxTrust(network, home.cache().resolve("trust"));
  }

  @Produces
  @Singleton
  Gateway gateway(Uplink uplink) {
    return new Gateway(uplink);
  }

  @Produces
  @Singleton
  Clones clones(Home home, Uplink uplink) {
    return new Clones(home.cache().resolve("git"), uplink);
  }

  @Produces
  @Singleton
  Snapshots snapshots(Home home) {
    return new Snapshots(home.cache());
  }

  @Produces
  @Singleton
  HarnessInstaller harnessInstaller(Home home, CompanyNetwork network) {
    return new HarnessInstaller(home, network);
  }
}
