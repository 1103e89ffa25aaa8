package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What a million tokens cost, in the organisation's currency. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Price(
    BigDecimal input,
    BigDecimal output,
    @Nullable BigDecimal cacheRead,
    @Nullable BigDecimal cacheWrite) {}
