package org.countersign.images;

import com.google.cloud.tools.jib.api.ImageReference;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.countersign.core.team.Harness;
import org.jspecify.annotations.Nullable;

/**
 * The images to build, by name.
 *
 * @param base null for Debian
 * @param folder for the archives; null to push
 */
record Order(
    Map<Image, ImageReference> names,
    @Nullable Base base,
    Set<Harness> harnesses,
    @Nullable Path folder,
    boolean insecureRegistry) {}
