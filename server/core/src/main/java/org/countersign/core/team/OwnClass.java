package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A class that a team has defined. What it leaves out is null, and has its default.
 *
 * @param security whether it counts as the class security, and so may change sensitive paths
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record OwnClass(
    String flow,
    @Nullable String description,
    @Nullable Role role,
    @Nullable Tier tier,
    @Nullable Effort effort,
    @Nullable Integer reviews,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean security) {}
