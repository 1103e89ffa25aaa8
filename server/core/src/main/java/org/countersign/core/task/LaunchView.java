package org.countersign.core.task;

import java.util.List;

/**
 * What a run was started with, with every known secret masked.
 *
 * @param prompt empty for setup and gate
 */
public record LaunchView(List<String> arguments, String prompt) {}
