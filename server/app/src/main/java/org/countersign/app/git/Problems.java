package org.countersign.app.git;

import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.eclipse.jgit.transport.URIish;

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

  /** The host and port of the url, as the transport has read them. */
  Target target(URIish uri, int defaultPort) {
    return Target.parse(uri.getHost(), uri.getPort() > 0 ? uri.getPort() : defaultPort)
        .orElseThrow(() -> badUrl("has no valid host"));
  }

  /** Returns the leave to connect, or refuses. */
  EgressDecision.Allow allowed(EgressDecision decision) {
    return switch (decision) {
      case EgressDecision.Allow allow -> allow;
      case EgressDecision.Deny(var cause, var reason)
          when cause == EgressDecision.Cause.UNKNOWN_NAME ->
          throw unreachable(reason, "Check the url.");
      case EgressDecision.Deny deny ->
          throw refused(
              "not-permitted",
              "cannot be used: " + deny.reason(),
              "Ask the operator, or correct the url.");
    };
  }

  Refusal lfs(String why) {
    return refused(
        "lfs-refused",
        "cannot be used: " + why,
        "Check that it has Git LFS turned on, and that the credential may use it.");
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
