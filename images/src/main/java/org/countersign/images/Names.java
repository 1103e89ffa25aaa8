package org.countersign.images;

import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** Reads the names of images. */
final class Names {
  private Names() {}

  /** Its first part must be a host, since engines do not agree where a short name points. */
  static ImageReference parsed(String text) {
    try {
      ImageReference name = ImageReference.parse(text);
      if (text.matches("(localhost|[^/]*[.:][^/]*)/.+")) {
        return name;
      }
    } catch (InvalidImageReferenceException _) {
      // Refused below.
    }
    throw Refusal.badInput(
        "bad-image-name",
        "%s is not the full name of an image.".formatted(Printable.quoted(text)),
        "Write it in lower case with its registry, such as registry.example.org/countersign/bot:1.");
  }

  /** The name of an image that is to be built, which has no digest yet. */
  static ImageReference tagged(String text, String defaultTag) {
    ImageReference name = parsed(text);
    if (name.getDigest().isPresent()) {
      throw Refusal.badInput(
          "bad-image-name",
          "%s names a digest, which only the build can give.".formatted(Printable.quoted(text)),
          "End the name with a tag.");
    }
    return text.lastIndexOf(':') > text.lastIndexOf('/') ? name : name.withQualifier(defaultTag);
  }
}
