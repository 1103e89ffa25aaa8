package org.countersign.kubernetes.checkpoint;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.countersign.core.ledger.CheckpointStore;

/** One ConfigMap for each team, which every replica watches, and changes by compare-and-swap. */
public final class CheckpointConfigMaps implements CheckpointStore, AutoCloseable {
  private static final String LABEL = "countersign/checkpoint-of";
  private static final String KEY = "checkpoint";
  private static final int MOST_TRIES = 20;
  private static final int PATIENCE_MILLIS = 5_000;

  /** By name, the newest that the watch has brought or the API has answered. */
  private final Map<String, ConfigMap> seen = new ConcurrentHashMap<>();

  private final KubernetesClient client;
  private final String namespace;
  private final String installation;
  private final SharedIndexInformer<ConfigMap> informer;

  /** Does not wait for the API: until the watch stands, each read asks it. */
  public CheckpointConfigMaps(Config config, String namespace, String installation) {
    this.namespace = namespace;
    this.installation = installation;
    // An act holds its team's lock meanwhile, so it had better fail than wait.
    client =
        new KubernetesClientBuilder()
            .withConfig(
                new ConfigBuilder(config)
                    .withRequestTimeout(PATIENCE_MILLIS)
                    .withRequestRetryBackoffLimit(2)
                    .build())
            .build();
    informer =
        client
            .configMaps()
            .inNamespace(namespace)
            .withLabel(LABEL, installation)
            .runnableInformer(0);
    informer.addEventHandler(new Events()).exceptionHandler((_, _) -> true);
    var _ = informer.start();
  }

  /** As the pod's service account. */
  public static CheckpointConfigMaps open(String namespace, String installation) {
    return new CheckpointConfigMaps(Config.autoConfigure(null), namespace, installation);
  }

  @Override
  public String place(UUID team) {
    return "configmap/" + name(team);
  }

  @Override
  public Optional<String> read(UUID team) throws IOException {
    return fetch(team).map(CheckpointConfigMaps::text);
  }

  @Override
  public Optional<String> recent(UUID team, String expected) throws IOException {
    ConfigMap known = informer.isWatching() ? seen.get(name(team)) : null;
    return known == null ? read(team) : Optional.of(text(known));
  }

  @Override
  public void replace(UUID team, String note, Predicate<String> isOutdated) throws IOException {
    Optional<ConfigMap> old = Optional.ofNullable(seen.get(name(team)));
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      if (old.isPresent() && !isOutdated.test(text(old.get()))) {
        return;
      }
      try {
        remember(write(team, note, old));
        return;
      } catch (KubernetesClientException e) {
        if (e.getCode() != HTTP_CONFLICT && (e.getCode() != HTTP_NOT_FOUND || old.isEmpty())) {
          throw failure(e);
        }
      }
      old = fetch(team);
    }
    throw new IOException("Others changed it each time");
  }

  @Override
  public void close() {
    informer.close();
    client.close();
  }

  /** The API refuses an update unless the resource version is still that of the old one. */
  private ConfigMap write(UUID team, String note, Optional<ConfigMap> old) {
    ConfigMap next =
        old.map(ConfigMapBuilder::new)
            .orElseGet(ConfigMapBuilder::new)
            .editOrNewMetadata()
            .withName(name(team))
            .addToLabels(LABEL, installation)
            .endMetadata()
            .withData(Map.of(KEY, note))
            .build();
    var resource = client.configMaps().inNamespace(namespace).resource(next);
    return old.isPresent() ? resource.update() : resource.create();
  }

  private Optional<ConfigMap> fetch(UUID team) throws IOException {
    try {
      Optional<ConfigMap> found =
          Optional.ofNullable(
              client.configMaps().inNamespace(namespace).withName(name(team)).get());
      found.ifPresentOrElse(this::remember, () -> seen.remove(name(team)));
      return found;
    } catch (KubernetesClientException e) {
      throw failure(e);
    }
  }

  private void remember(ConfigMap map) {
    seen.merge(
        map.getMetadata().getName(),
        map,
        (one, other) -> version(one) > version(other) ? one : other);
  }

  private String name(UUID team) {
    return installation + "-checkpoint-" + team;
  }

  private static long version(ConfigMap map) {
    return Long.parseLong(map.getMetadata().getResourceVersion());
  }

  private static String text(ConfigMap map) {
    return map.getData().getOrDefault(KEY, "");
  }

  private static IOException failure(KubernetesClientException e) {
    return new IOException(e.getStatus() == null ? e.getMessage() : e.getStatus().getMessage(), e);
  }

  private final class Events implements ResourceEventHandler<ConfigMap> {
    @Override
    public void onAdd(ConfigMap map) {
      remember(map);
    }

    @Override
    public void onUpdate(ConfigMap old, ConfigMap map) {
      remember(map);
    }

    @Override
    public void onDelete(ConfigMap map, boolean lastStateUnknown) {
      seen.remove(map.getMetadata().getName());
    }
  }
}
