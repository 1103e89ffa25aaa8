package org.countersign.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Sha256;
import org.countersign.core.imports.Rows.Row;
import org.jspecify.annotations.Nullable;

/** The three ledgers of agentteams: what tells each, and what its rows sign. */
enum SignedRows {
  DECISIONS("security-decisions.log.csv"),
  WAIVERS("security-waivers.log.csv"),
  GRANTS("capability-grants.log.csv");

  private static final List<String> NAMED =
      List.of(
          "derives_from",
          "sig_scheme",
          "key_id",
          "scope",
          "effect_class",
          "effect_grants",
          "effect_targets",
          "effect_relaxes",
          "effect_destructive",
          "effect_cross_repo",
          "effect_bulk",
          "text_digest");

  final String fileName;

  SignedRows(String fileName) {
    this.fileName = fileName;
  }

  static Optional<SignedRows> of(List<String> columns) {
    if (columns.containsAll(List.of("action_reviewed", "verdict"))
        || columns.containsAll(List.of("decision", "status"))) {
      return Optional.of(DECISIONS);
    }
    return columns.containsAll(List.of("waiver_id", "expires_at"))
        ? Optional.of(WAIVERS)
        : Optional.of(GRANTS).filter(_ -> columns.containsAll(List.of("grant_id", "expires_at")));
  }

  String id(Row row) {
    return switch (this) {
      case DECISIONS -> row.get("action_reviewed", "decision");
      case WAIVERS -> row.get("waiver_id");
      case GRANTS -> row.get("grant_id");
    };
  }

  static String author(Row row) {
    return person(row.get("requesting_agent", "owner", "author"));
  }

  static String person(String name) {
    return name.strip().toLowerCase(Locale.ROOT).replaceFirst("^@+", "");
  }

  @Nullable String key(ImportOptions options) {
    return switch (this) {
      case DECISIONS -> options.decisionKey();
      case WAIVERS -> options.waiverKey();
      case GRANTS -> options.grantKey();
    };
  }

  /** What an Ed25519 signature has in front of the payload, and the chain does not. */
  String tag() {
    return this == GRANTS ? "agentteams-grant-v1|" : "";
  }

  /** The texts that the row may have been signed as. */
  List<String> payloads(Row row) {
    return switch (this) {
      case DECISIONS -> {
        String base =
            String.join(
                "|",
                row.get("date", "timestamp"),
                id(row),
                row.get("verdict", "status"),
                row.get("conditions_verified"),
                author(row),
                row.get("prev_digest"));
        String more = named(row, NAMED);
        // Before 1.0, a scope was not signed.
        yield more.equals(named(row, List.of("scope")))
            ? List.of(base + more, base)
            : List.of(base + more);
      }
      case WAIVERS ->
          List.of(
              cells(
                  row,
                  "waiver_id",
                  "action_reviewed",
                  "expires_at",
                  "max_uses",
                  "uses",
                  "approver",
                  "ticket_id",
                  "reason_code",
                  "conditions_verified"));
      case GRANTS ->
          List.of(
              cells(
                      row,
                      "grant_id",
                      "issuer_team",
                      "holder_team",
                      "target_path",
                      "permitted_ops",
                      "expires_at",
                      "max_uses",
                      "uses",
                      "approver",
                      "ticket_id",
                      "reason_code",
                      "prev_digest")
                  + (row.get("issuer_root").isEmpty() ? "" : "|" + row.get("issuer_root"))
                  + named(row, List.of("sig_scheme", "key_id")));
    };
  }

  /** Whether conditions and evidence are those whose digest the row signs, if it signs one. */
  static boolean hasSignedTexts(Row row) {
    String texts =
        Stream.of(row.get("conditions"), row.get("evidence"))
            .map(text -> text.getBytes(UTF_8).length + ":" + text)
            .collect(Collectors.joining());
    return row.get("text_digest").isEmpty()
        || row.get("text_digest").equals("sha256:" + Sha256.hex(texts));
  }

  private static String cells(Row row, String... columns) {
    return Stream.of(columns).map(row::get).collect(Collectors.joining("|"));
  }

  private static String named(Row row, List<String> columns) {
    return columns.stream()
        .filter(column -> !row.get(column).isEmpty())
        .map(column -> "|" + column + "=" + row.get(column))
        .collect(Collectors.joining());
  }
}
