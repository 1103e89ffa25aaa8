package org.countersign.app.git;

import org.countersign.core.Refusal;

/** Words what went wrong with one remote, and keeps its credential out of the words. */
record Problems(String name, Remote remote) {
  private static final int LONGEST_QUOTE = 2000;

  Refusal badUrl(String what) {
    return Refusal.badInput(
        "repository-url-invalid",
        "The url of repository %s %s.".formatted(name, what),
        "Give an absolute path, https://host/path, ssh://user@host/path or user@host:path.");
  }

  Refusal unreachable(String why, String remedy) {
    return Refusal.unavailable(
        "repository-unreachable",
        "%s cannot be reached: %s.".formatted(subject(), scrub(why)),
        remedy);
  }

  Refusal denied(String why, String remedy) {
    return refused("repository-denied", "cannot be used: " + why, remedy);
  }

  Refusal sha256() {
    return refused(
        "repository-unsupported",
        "uses SHA-256 object names, which are not supported",
        "Use a repository in git's SHA-1 format.");
  }

  Refusal incomplete() {
    return refused(
        "repository-incomplete",
        "lacks some of its objects: it is a shallow or partial clone, or damaged",
        "Use a full clone, or the repository that it was cloned from.");
  }

  Refusal refused(String code, String what, String remedy) {
    return Refusal.refused(code, "%s %s.".formatted(subject(), scrub(what)), remedy);
  }

  /** Text from a remote: short, free of control characters, and without an echoed credential. */
  String scrub(String text) {
    String clean = text.replace(remote.url(), remote.shownUrl());
    String credential = remote.credential();
    if (credential != null && !credential.isBlank()) {
      String token = credential.strip().substring(credential.strip().indexOf(':') + 1);
      clean = clean.replaceAll("(?i)Basic [A-Za-z0-9+/]{16,}=*", "Basic ***");
      clean = token.isEmpty() ? clean : clean.replace(token, "***");
    }
    clean =
        clean.replaceAll("\\x1b\\[[0-9;]*[A-Za-z]", "").replaceAll("[\\p{Cc}\\s]+", " ").strip();
    return clean.substring(0, Math.min(clean.length(), LONGEST_QUOTE)).replaceFirst("\\.$", "");
  }

  private String subject() {
    return "Repository %s (%s)".formatted(name, remote.shownUrl());
  }
}
