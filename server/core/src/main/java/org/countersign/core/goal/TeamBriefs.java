package org.countersign.core.goal;

import org.countersign.core.brief.Brief;

/**
 * Reads a brief as its submission will: with the team's classes and its repository's sensitive
 * paths.
 */
public interface TeamBriefs {
  Brief read(String text, String fileName);
}
