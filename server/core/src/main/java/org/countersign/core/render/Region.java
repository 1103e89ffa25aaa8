package org.countersign.core.render;

import org.countersign.core.text.TextFile;

/**
 * Our text between two fences.
 *
 * @param security whether it is always restored, whatever was made of it
 */
public record Region(String name, boolean security, String text) {
  /** The head of a Markdown file. Its fences stand inside the lines of dashes. */
  static final String FRONT_MATTER = "front-matter";

  public Region {
    text = plain(text);
  }

  static Region guarded(String name, String text) {
    return new Region(name, true, text);
  }

  /** Editors and formatters change line ends and the blank lines around a text. That is no edit. */
  static String plain(String text) {
    return TextFile.normalise(text).strip();
  }
}
