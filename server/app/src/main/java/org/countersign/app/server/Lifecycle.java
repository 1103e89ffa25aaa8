package org.countersign.app.server;

import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.audit.Indexer;
import org.countersign.app.backup.Backups;
import org.countersign.app.backup.Returns;
import org.countersign.app.chat.LeadJobs;
import org.countersign.app.check.CheckJobs;
import org.countersign.app.dependency.Inventories;
import org.countersign.app.doctor.RecentFaults;
import org.countersign.app.integrity.IntegrityChecks;
import org.countersign.app.issue.IssueLooks;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.Jobs;
import org.countersign.app.jobs.LeaseWatch;
import org.countersign.app.memory.Backlog;
import org.countersign.app.monitoring.JsonLog;
import org.countersign.app.monitoring.Monitoring;
import org.countersign.app.notify.Notifier;
import org.countersign.app.pack.OrganisationPacks;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.post.Courier;
import org.countersign.app.records.Sweeps;
import org.countersign.app.redteam.Sorties;
import org.countersign.app.schedule.Firings;
import org.countersign.app.store.Database;
import org.countersign.app.task.MergeJobs;
import org.countersign.app.task.NotePushes;
import org.countersign.app.task.PullRequests;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.threat.Refreshes;
import org.countersign.core.Home;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.sandbox.Runner;
import org.countersign.gateway.Gateway;
import org.countersign.runner.Folders;

/** What happens, in which order, when the server starts and stops. */
@Service
class Lifecycle {
  private final Home home;
  private final Database database;
  private final FirstPerson firstPerson;
  private final Runner runner;
  private final Gateway gateway;
  private final Jobs jobs;
  private final TaskJobs tasks;
  private final MergeJobs merges;
  private final CheckJobs checks;
  private final LeadJobs leads;
  private final LeaseWatch leases;
  private final Inventories inventories;
  private final Sweeps sweeps;
  private final Indexer indexer;
  private final Backlog backlog;
  private final Notifier notifier;
  private final Courier courier;
  private final NotePushes notes;
  private final PullRequests pullRequests;
  private final IssueLooks issues;
  private final Refreshes feeds;
  private final Sorties redTeam;
  private final Firings firings;
  private final OrganisationPacks packs;
  private final IntegrityChecks integrity;
  private final RecentFaults faults;
  private final Returns returns;
  private final Backups backups;
  private final Monitoring monitoring;

  @Inject
  Lifecycle(
      Home home,
      Database database,
      FirstPerson firstPerson,
      Returns returns,
      Backups backups,
      Runner runner,
      Gateway gateway,
      Jobs jobs,
      TaskJobs tasks,
      MergeJobs merges,
      CheckJobs checks,
      LeadJobs leads,
      LeaseWatch leases,
      Inventories inventories,
      Sweeps sweeps,
      Indexer indexer,
      Backlog backlog,
      Notifier notifier,
      Courier courier,
      NotePushes notes,
      PullRequests pullRequests,
      IssueLooks issues,
      Refreshes feeds,
      IntegrityChecks integrity,
      RecentFaults faults,
      Sorties redTeam,
      Firings firings,
      Monitoring monitoring,
      OrganisationPacks packs) {
    this.packs = packs;
    this.home = home;
    this.database = database;
    this.firstPerson = firstPerson;
    this.returns = returns;
    this.backups = backups;
    this.runner = runner;
    this.gateway = gateway;
    this.jobs = jobs;
    this.tasks = tasks;
    this.merges = merges;
    this.checks = checks;
    this.leads = leads;
    this.leases = leases;
    this.inventories = inventories;
    this.sweeps = sweeps;
    this.indexer = indexer;
    this.backlog = backlog;
    this.notifier = notifier;
    this.courier = courier;
    this.notes = notes;
    this.pullRequests = pullRequests;
    this.issues = issues;
    this.feeds = feeds;
    this.integrity = integrity;
    this.faults = faults;
    this.redTeam = redTeam;
    this.firings = firings;
    this.monitoring = monitoring;
  }

  /** Static, so that it comes before the migration, which making this bean sets off. */
  static void chooseLog(
      @Observes @Priority(1) Startup event, Home home, MonitoringSettings settings) {
    if (settings.jsonLogs()) {
      JsonLog.start(home);
    }
  }

  void start(@Observes Startup event) {
    Thread.ofPlatform().daemon().name("warm-up").start(new WarmUp(database));
    // What a server that was killed has left behind.
    Folders.delete(home.runs());
    faults.start();
    returns.record();
    integrity.start(firstPerson.ensure().organisation());
    packs.followRelease();
    backups.start();
    monitoring.start();
    Draining.beforeEachStop();
    jobs.start(
        Map.of(
            Job.Kind.TASK,
            tasks::perform,
            Job.Kind.MERGE,
            merges::perform,
            Job.Kind.SCHEDULE,
            firings::perform,
            Job.Kind.LEAD,
            leads::perform,
            Job.Kind.CHECK,
            checks::perform));
    inventories.start();
    sweeps.start();
    indexer.start();
    backlog.start();
    notifier.start();
    courier.start();
    notes.start();
    pullRequests.start();
    issues.start();
    feeds.start();
    redTeam.start();
  }

  void stop(@Observes Shutdown event) {
    notifier.stop();
    courier.stop();
    notes.stop();
    pullRequests.stop();
    issues.stop();
    feeds.stop();
    integrity.stop();
    faults.stop();
    redTeam.stop();
    sweeps.stop();
    backups.stop();
    inventories.stop();
    indexer.stop();
    backlog.stop();
    jobs.stop();
    runner.close();
    leases.close();
    gateway.close();
    monitoring.stop();
    database.close();
  }
}
