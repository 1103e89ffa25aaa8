package org.countersign.app.imports;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.countersign.app.git.KeptPacks;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.export.ExportVerification;
import org.countersign.core.export.ExportVerifier;
import org.countersign.core.imports.EarlierLedger;
import org.countersign.core.imports.ExportPart;
import org.countersign.core.imports.ExportReader;
import org.countersign.core.imports.Item;
import org.countersign.core.imports.Piece;
import org.countersign.core.imports.Plan;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.imports.Tool;
import org.countersign.core.ledger.TrustedKeys;
import org.countersign.core.memory.PageEdit;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.text.Printable;
import org.countersign.runner.Folders;

/** An export in a folder, read to its end and checked before anything of it is imported. */
final class UnpackedExport implements ExportReader.Sink {
  /** A team stays locked while one part is written, also against a halt. */
  private static final int MOST_TEXTS = 1000;

  private static final int MOST_CHARACTERS = 8 << 20;

  private final String file;
  private final Path folder;
  private final Map<String, Map<CommitId, Path>> packs = new LinkedHashMap<>();
  private final Map<EarlierLedger, Path> ledgers = new LinkedHashMap<>();
  private final List<Path> batches = new ArrayList<>();
  private Batch batch = new Batch(0, new ArrayList<>(), new ArrayList<>());
  private long characters;
  private int contents;
  private long bytes;

  UnpackedExport(String file, Path folder) {
    this.file = file;
    this.folder = folder;
  }

  record Batch(int firstPage, List<PageEdit> pages, List<TeamExport.Note> history) {}

  /** Returns the parts in their order, each loaded when it is asked for. A small export has one. */
  List<Supplier<ExportPart>> read(InputStream in) throws IOException {
    ExportReader.Start start =
        new ExportReader(file, in, this).read().orElseThrow(() -> Plan.empty(Tool.COUNTERSIGN));
    List<Plan.Step> checked = check();
    List<TeamExport.Note> halts = start.export().halts();
    if (batches.isEmpty() && bytes <= Sources.MOST_BYTES) {
      return List.of(
          () -> new ExportPart(start, 0, batch.pages(), batch.history(), checked, halts));
    }
    store();
    List<Supplier<ExportPart>> parts = new ArrayList<>();
    parts.add(() -> new ExportPart(start, 0, List.of(), List.of(), List.of(), List.of()));
    // Early, since files go only into a team that nobody has joined yet.
    parts.add(() -> new ExportPart(null, 0, List.of(), List.of(), checked, List.of()));
    batches.forEach(path -> parts.add(() -> load(path)));
    parts.add(() -> new ExportPart(null, 0, List.of(), List.of(), List.of(), halts));
    return parts;
  }

  Map<CommitId, Path> packsOf(String repository) {
    return Objects.requireNonNull(packs.get(repository));
  }

  Path fileOf(EarlierLedger ledger) {
    return Objects.requireNonNull(ledgers.get(ledger));
  }

  @Override
  public void page(PageEdit page) {
    batch.pages().add(page);
    count(page);
  }

  @Override
  public void note(TeamExport.Note note) {
    batch.history().add(note);
    count(note);
  }

  @Override
  public OutputStream content() throws IOException {
    contents++;
    return new BufferedOutputStream(Files.newOutputStream(lastContent()));
  }

  @Override
  public void version(String repository, CommitId commit) throws IOException {
    bytes += Files.size(lastContent());
    if (packs.computeIfAbsent(repository, _ -> new LinkedHashMap<>()).put(commit, lastContent())
        != null) {
      throw damagedFiles(repository);
    }
  }

  @Override
  public void ledger(String key) throws IOException {
    Path path = lastContent();
    bytes += Files.size(path);
    VerifierKey verifier = VerifierKey.parse(key);
    ExportVerification verdict =
        new ExportVerifier(TrustedKeys.of(verifier), null, false)
            .verify(() -> Files.newInputStream(path), (_, _) -> {});
    if (verdict.size() == null || verdict.root() == null) {
      throw Refusal.refused(
          "import-damaged",
          "A ledger in the export does not verify, so nothing was imported."
              + " "
              + String.join(" ", verdict.problems()),
          "Export the team again.");
    }

    ledgers.put(
        new EarlierLedger(verifier.toString(), verdict.size(), verdict.root(), digest(path)), path);
  }

  private List<Plan.Step> check() throws IOException {
    List<Plan.Step> checked = new ArrayList<>();
    for (String repository : packs.keySet()) {
      Path scratch = folder.resolve("repository");
      if (!KeptPacks.areWhole(packsOf(repository), scratch)) {
        throw damagedFiles(repository);
      }
      Folders.delete(scratch);
      checked.add(
          new Plan.Step(
              new Item(file, "files." + repository),
              new Piece.Versions(repository, List.copyOf(packsOf(repository).keySet()))));
    }
    int number = 0;
    for (EarlierLedger ledger : ledgers.keySet()) {
      checked.add(new Plan.Step(new Item(file, "ledgers." + number++), new Piece.Ledger(ledger)));
    }
    return checked;
  }

  private void count(Object text) {
    characters += Json.write(text).length();
    if (batch.pages().size() + batch.history().size() == MOST_TEXTS
        || characters > MOST_CHARACTERS) {
      store();
    }
  }

  private void store() {
    Path path = folder.resolve("texts-" + batches.size());
    Json.MAPPER.writeValue(path, batch);
    batches.add(path);
    batch =
        new Batch(batch.firstPage() + batch.pages().size(), new ArrayList<>(), new ArrayList<>());
    characters = 0;
  }

  private static ExportPart load(Path path) {
    Batch stored = Json.MAPPER.readValue(path, Batch.class);
    return new ExportPart(
        null, stored.firstPage(), stored.pages(), stored.history(), List.of(), List.of());
  }

  private static String digest(Path file) throws IOException {
    MessageDigest digest = Sha256.running();
    Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return HexFormat.of().formatHex(digest.digest());
  }

  private Path lastContent() {
    return folder.resolve("content-" + contents);
  }

  private static Refusal damagedFiles(String repository) {
    return Refusal.refused(
        "import-damaged",
        "The files of repository %s are damaged in the export, so nothing was imported."
            .formatted(Printable.quoted(repository)),
        "Export the team again.");
  }
}
