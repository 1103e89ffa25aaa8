package org.countersign.core.scan;

import org.countersign.core.Named;

/** How sure and how grave a finding is, from least to most. */
public enum Severity implements Named {
  LOW,
  MEDIUM,
  HIGH
}
