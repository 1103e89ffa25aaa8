package org.countersign.core.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.countersign.core.Sha256;
import org.countersign.core.imports.Rows.Row;
import org.countersign.core.imports.Rows.Table;
import org.countersign.core.text.Place;

/** Checks one ledger of agentteams, keeps its rows as history, and finds its open halts. */
record AgentteamsLedger(Plan plan, Sources sources, String file, SignedRows kind, Table table) {
  static final String MARKER = "signing-governed.marker";

  private enum Signed {
    VERIFIED,
    UNCHECKED,
    ABSENT,
    WRONG
  }

  static void readAll(Plan plan, Sources sources) {
    List<String> named =
        sources.paths().stream()
            .filter(path ->
                Stream.of(SignedRows.values())
                    .anyMatch(kind -> Sources.nameOf(path).equalsIgnoreCase(kind.fileName)))
            .toList();
    boolean single = sources.paths().size() == 1;
    for (String file : named.isEmpty() ? sources.paths() : named) {
      if (single || Sources.endsWith(file, ".csv")) {
        String text = sources.text(file);
        Optional<Table> table = Rows.csv(text, file, columns -> SignedRows.of(columns).isPresent());
        if (table.isPresent()) {
          new AgentteamsLedger(
                  plan,
                  sources,
                  file,
                  SignedRows.of(table.get().columns()).orElseThrow(),
                  withoutRemarks(plan, table.get()))
              .read();
        } else if (named.contains(file) && text.isBlank()) {
          plan.skip(Item.whole(file), Why.EMPTY);
        } else if (single || named.contains(file)) {
          throw new Place(file, 1)
              .refusal(
                  "bad-csv",
                  "this is not the header of a ledger of agentteams.",
                  "Check the tool's name and the path.");
        }
      }
    }
    for (String path : sources.paths()) {
      if (path.matches("(.*/)?(security-approvers\\.txt|agent-privilege\\.json)")) {
        plan.keep(Item.whole(path), sources.text(path));
        plan.skip(
            Item.whole(path),
            "It gives nobody a role here. The team's own roster and rules decide.");
      } else if (Sources.nameOf(path).equals(MARKER)) {
        marker(plan, sources, path);
      }
    }
  }

  /** With it, agentteams takes a missing settings file for one that was removed, and stops. */
  private static void marker(Plan plan, Sources sources, String path) {
    String folder = Sources.folderOf(path);
    if (Stream.of(folder, folder + "references/")
        .anyMatch(each -> sources.paths().contains(each + "agent-privilege.json"))) {
      plan.skip(
          Item.whole(path), "It gives nobody a role here. The team's own roster and rules decide.");
    } else {
      plan.problem(
          new Place(path, 0),
          "it says that decisions must be signed, but agent-privilege.json is missing.");
    }
  }

  /** Such as a total or a code fence, which a spreadsheet or a chat has added. */
  private static Table withoutRemarks(Plan plan, Table table) {
    SignedRows kind = SignedRows.of(table.columns()).orElseThrow();
    List<Row> rows = new ArrayList<>();
    for (Row row : table.rows()) {
      if (kind.id(row).isEmpty() && row.get("verdict", "status", "signature").isEmpty()) {
        plan.skip(
            new Item(row.place().file(), ":" + row.place().line()),
            "This line is no row of the ledger.");
      } else {
        rows.add(row);
      }
    }
    return new Table(table.columns(), rows);
  }

  private void read() {
    if (table.rows().isEmpty()) {
      plan.skip(Item.whole(file), Why.EMPTY);
    }
    int earlier = plan.problems().size();
    checkChain();

    List<Map.Entry<Item, Row>> halts = new ArrayList<>();
    int number = 0;
    for (Row row : table.rows()) {
      Item item = new Item(file, "#" + ++number + " " + kind.id(row));
      Signed signed = check(row, item);
      keep(item, row, signed);
      String verdict = row.get("verdict", "status").toUpperCase(Locale.ROOT);
      if (kind != SignedRows.DECISIONS || verdict.matches("(CONDITIONAL.)?PASS")) {
        plan.skip(item, "It permits nothing here. Ask for a new approval if it is still needed.");
      } else if (verdict.equals("HALT-RETRACTED") && lifts(row, signed)) {
        close(halts, row, signed);
      } else if (verdict.equals("HALT-RETRACTED")) {
        plan.skip(
            item, "It lifts no halt, since it lacks a signature, an approver or its grounds.");
      } else if (verdict.equals("HALT")) {
        halts.add(Map.entry(item, row));
      } else {
        plan.skip(item, "Its verdict is none that agentteams knows, so it has no effect.");
      }
    }
    halts.forEach(halt -> stop(halt.getKey(), halt.getValue()));
    if (plan.problems().size() > earlier) {
      nameRewrittenDate();
    }
  }

  /** The likeliest cause of a broken chain or signature, which would else read as tampering. */
  private void nameRewrittenDate() {
    table.rows().stream()
        .filter(row -> !row.get("date", "timestamp").matches("(\\d{4}-\\d\\d-\\d\\d(T.*)?)?"))
        .findFirst()
        .ifPresent(row ->
            plan.problem(
                row.place(),
                "this date is not as agentteams writes it. A spreadsheet changes dates when it saves, so import the original file."));
  }

  private void close(List<Map.Entry<Item, Row>> halts, Row retraction, Signed signed) {
    for (Map.Entry<Item, Row> halt : List.copyOf(halts)) {
      if (kind.id(halt.getValue()).equalsIgnoreCase(kind.id(retraction))) {
        halts.remove(halt);
        if (signed == Signed.UNCHECKED) {
          plan.skip(
              halt.getKey(),
              "This halt is not raised, on the word of a retraction whose signature was not checked. Give the key, or raise the halt yourself.");
        }
      }
    }
  }

  private void checkChain() {
    if (kind == SignedRows.WAIVERS || table.rows().isEmpty()) {
      return;
    }
    if (table.rows().stream().skip(1).allMatch(row -> row.get("prev_digest").isEmpty())
        && table.rows().size() > 1) {
      plan.skip(
          new Item(file, "prev_digest"),
          "The ledger has no chain, so nobody can tell whether a row is missing.");
    }
    // A decision log may open with rows from before it was chained.
    boolean opening = kind == SignedRows.DECISIONS || !table.columns().contains("prev_digest");
    List<String> expected = List.of("");
    for (Row row : table.rows()) {
      String link = row.get("prev_digest").toLowerCase(Locale.ROOT);
      opening &= link.isEmpty();
      if (!opening && !expected.contains(link)) {
        plan.problem(
            row.place(), "the chain breaks at this row, so one before it was changed or removed.");
        return;
      }
      expected = kind.payloads(row).stream().map(Sha256::hex).toList();
    }
  }

  private Signed check(Row row, Item item) {
    Signed signed = signature(row);
    if (signed == Signed.WRONG) {
      plan.problem(row.place(), "the signature does not fit the row and the key.");
    } else if (signed == Signed.UNCHECKED) {
      plan.skip(item, "Its signature was not checked, since its key was not given.");
    }
    if (!SignedRows.hasSignedTexts(row)) {
      plan.problem(row.place(), "the conditions or the evidence are not those that were signed.");
    }
    return signed;
  }

  private Signed signature(Row row) {
    if (row.get("signature").isEmpty()) {
      return Signed.ABSENT;
    }
    boolean ed25519 = row.get("sig_scheme").equalsIgnoreCase("ed25519");
    String keyFile =
        "%sauthorized-verify-keys/%s.pub.pem".formatted(Sources.folderOf(file), row.get("key_id"));
    String key = ed25519 ? sources.text(keyFile) : kind.key(plan.options());
    if (key == null || key.isBlank()) {
      return Signed.UNCHECKED;
    }
    if (ed25519) {
      plan.keep(Item.whole(keyFile), key);
    }
    try {
      byte[] signature = HexFormat.of().parseHex(row.get("signature"));
      for (String payload : kind.payloads(row)) {
        if (ed25519
            ? verifies(key, kind.tag() + payload, signature)
            : MessageDigest.isEqual(hmac(key, payload), signature)) {
          return Signed.VERIFIED;
        }
      }
      return Signed.WRONG;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      return Signed.WRONG;
    }
  }

  private static byte[] hmac(String key, String payload) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key.strip().getBytes(UTF_8), "HmacSHA256"));
    return mac.doFinal(payload.getBytes(UTF_8));
  }

  private static boolean verifies(String pem, String payload, byte[] signature)
      throws GeneralSecurityException {
    byte[] key = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
    Signature check = Signature.getInstance("Ed25519");
    check.initVerify(KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(key)));
    check.update(payload.getBytes(UTF_8));
    return check.verify(signature);
  }

  private void keep(Item item, Row row, Signed signed) {
    plan.keep(item, Rows.text(row.cells()), signed.name().toLowerCase(Locale.ROOT));
  }

  /** Without the key, a signed one is taken at its word, as the last row's presence has to be. */
  private boolean lifts(Row row, Signed signed) {
    boolean signing =
        table.columns().contains("signature") || kind.key(plan.options()) != null || isGoverned();
    boolean provable = signed == Signed.UNCHECKED && kind.key(plan.options()) != null;
    List<String> roster =
        sources
            .text(Sources.folderOf(file) + "security-approvers.txt")
            .lines()
            .map(SignedRows::person)
            .filter(name -> !name.isEmpty() && !name.startsWith("#"))
            .toList();
    return (signed == Signed.VERIFIED || (signed == Signed.UNCHECKED && !provable) || !signing)
        && (roster.isEmpty() ? List.of("security") : roster).contains(SignedRows.author(row))
        && !row.get("evidence", "conditions").isEmpty();
  }

  private boolean isGoverned() {
    return sources
        .text(Sources.folderOf(file) + "agent-privilege.json")
        .matches("(?s).*\"enforce_decision_signing\"\\s*:\\s*true.*");
  }

  private void stop(Item item, Row row) {
    String reason =
        "agentteams, %s, %s: %s"
            .formatted(
                row.get("date", "timestamp"), kind.id(row), row.get("conditions", "evidence"));
    plan.halt(item, kind.payloads(row).getFirst(), reason);
  }
}
