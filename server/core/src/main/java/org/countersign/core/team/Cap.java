package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The most that may be spent, in tokens, in money, or in both. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Cap(@Nullable Long tokens, @Nullable BigDecimal cost) {}
