package org.countersign.core.pack;

import java.util.List;

/** The ground rules of this release, and the rules that a team has added to them. */
public record Constitution(String text, List<String> rules) {}
