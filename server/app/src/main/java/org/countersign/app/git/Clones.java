package org.countersign.app.git;

import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Sha256;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.gateway.Uplink;

/** The server's caches of repositories. One process owns the folder, through one instance. */
public final class Clones {
  private final Path folder;
  private final Surroundings surroundings;
  private final Map<Path, Cache> caches = new ConcurrentHashMap<>();

  public Clones(Path folder) {
    this(folder, new Uplink(CompanyNetwork.NONE));
  }

  public Clones(Path folder, Uplink uplink) {
    this(folder, Surroundings.standard(uplink));
  }

  Clones(Path folder, Surroundings surroundings) {
    NoAmbientConfig.install();
    this.folder = folder.toAbsolutePath();
    this.surroundings = surroundings;
  }

  /** Opens the team's cache of the remote, without calling the remote. */
  public Clone open(UUID team, String repositoryName, Remote remote) {
    Origin origin = Origin.of(repositoryName, remote, surroundings);
    Path place = folder.resolve(team.toString()).resolve(Sha256.hex(remote.url()) + ".git");
    return new Clone(repositoryName, caches.computeIfAbsent(place, Cache::new), origin);
  }
}
