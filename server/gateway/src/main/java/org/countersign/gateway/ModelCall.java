package org.countersign.gateway;

import org.jspecify.annotations.Nullable;

/**
 * The most that a model call can use.
 *
 * @param model as the request names it, so perhaps any text of the bot's
 * @param outputCap for each of its answers; null if the request sets none
 * @param digest of its body, by which a loop shows
 */
public record ModelCall(
    String model, long input, @Nullable Long outputCap, int answers, String digest) {}
