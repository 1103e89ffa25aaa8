package org.countersign.core.imports;

import org.countersign.core.task.ScreenedText;

/** One key, row or record of a file. An empty key stands for the whole file. */
public record Item(String file, String key) {
  static Item whole(String file) {
    return new Item(file, "");
  }

  /** Fit to show and to store, whatever the file was called. */
  public Item screened() {
    return new Item(ScreenedText.path(file), ScreenedText.path(key));
  }

  @Override
  public String toString() {
    return key.isEmpty() ? file : file + ": " + key;
  }
}
