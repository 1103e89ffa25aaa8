package org.countersign.core.team;

import org.countersign.core.Named;

/** The protocol that a provider speaks. */
public enum Api implements Named {
  ANTHROPIC,
  OPENAI
}
