package org.countersign.core.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Newest first. {@code next} is the {@code after} of the next page, if there is one. */
public record RequestList(List<RequestView> requests, @Nullable String next) {
  public RequestList(List<RequestView> requests) {
    this(requests, null);
  }
}
