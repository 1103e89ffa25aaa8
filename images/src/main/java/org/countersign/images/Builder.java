package org.countersign.images;

import com.google.cloud.tools.jib.api.ImageReference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/** Carries out an order. */
record Builder(Checkout checkout, Path cacheFolder, Consumer<String> progress) {
  /**
   * @param archive null if it was pushed
   */
  record Built(Image image, String name, String digest, @Nullable Path archive) {}

  List<Built> build(Order order) throws IOException {
    List<Built> built = new ArrayList<>();
    try (Cache cache = new Cache(cacheFolder, progress);
        ExecutorService threads = Executors.newFixedThreadPool(2)) {
      Parts parts = new Parts(checkout, cache, progress);
      Recipes recipes = new Recipes(checkout, parts);
      Assembler assembler = new Assembler(cache, order.insecureRegistry(), progress);
      // Bootstrapping uses one core, which leaves another for the rest. The bot's takes longest.
      boolean early = order.base() == null && !parts.hasDebian();
      Map<Image, Future<Recipe>> prepared = new EnumMap<>(Image.class);
      for (var each : List.copyOf(order.names().entrySet()).reversed()) {
        prepared.put(
            each.getKey(),
            threads.submit(() -> {
              Recipe recipe = recipes.of(each.getKey(), order.harnesses());
              if (early) {
                assembler.compress(recipe, each.getValue());
              }
              return recipe;
            }));
      }
      for (var each : order.names().entrySet()) {
        Image image = each.getKey();
        ImageReference name = each.getValue();
        Base base = order.base() == null ? new Base.Archive(parts.debian(image)) : order.base();
        Recipe recipe = awaited(Objects.requireNonNull(prepared.get(image)));
        Path archive =
            order.folder() == null ? null : order.folder().resolve(image.word() + ".tar");
        String digest =
            archive == null
                ? assembler.push(base, recipe, name)
                : assembler.write(base, recipe, name, archive);
        built.add(new Built(image, name.toStringWithQualifier(), digest, archive));
      }
    }
    return built;
  }

  private static Recipe awaited(Future<Recipe> recipe) throws IOException {
    try {
      return recipe.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw refusal;
      }
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
