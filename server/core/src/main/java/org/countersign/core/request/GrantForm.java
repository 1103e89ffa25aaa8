package org.countersign.core.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request that the team let the bots of the holder, another team, into its repository. */
public record GrantForm(
    String holder,
    @Nullable String repository,
    List<String> paths,
    @Nullable Boolean write,
    @Nullable String expires,
    @Nullable Integer maxUses,
    String reason,
    @Nullable String ticket) {}
