package org.countersign.core.doctor;

import java.util.List;

/**
 * What the doctor found on one subject. Without checks, nothing of its kind is configured.
 *
 * @param fixedNames whether the checks' names are all the product's own words
 */
public record Examination(String subject, boolean fixedNames, List<Check> checks) {
  /** The subjects of an installation, in the order in which they are shown. */
  public record Subjects(List<String> subjects) {}
}
