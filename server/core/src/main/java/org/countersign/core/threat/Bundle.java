package org.countersign.core.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.signature.Dsse;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import tools.jackson.core.JacksonException;

/**
 * Snapshots on their way into a closed network: a ZIP archive whose first file is a DSSE envelope
 * around each one's feed, time and digest. The rows are unpacked only once their signature holds.
 */
public record Bundle(VerifierKey signer, List<PackedSnapshot> snapshots) {
  public static final int LARGEST = 64 << 20;

  private static final String TYPE = "application/vnd.countersign.threat-bundle.v1+json";
  private static final String MANIFEST = "manifest.json";
  private static final int LARGEST_MANIFEST = 64 << 10;
  private static final String ANEW = "Make it anew with `countersign threats bundle`.";

  private record Manifest(List<Snapshot> snapshots) {}

  public static void write(List<PackedSnapshot> snapshots, SigningKey key, OutputStream out)
      throws IOException {
    String manifest =
        Json.write(new Manifest(snapshots.stream().map(PackedSnapshot::snapshot).toList()));
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.putNextEntry(new ZipEntry(MANIFEST));
      zip.write(Json.write(Dsse.sign(TYPE, manifest.getBytes(UTF_8), key)).getBytes(UTF_8));
      for (PackedSnapshot packed : snapshots) {
        zip.putNextEntry(new ZipEntry(fileOf(packed.snapshot())));
        zip.write(packed.rows());
      }
    }
  }

  /** Refuses one that none of the keys has signed as it is. */
  public static Bundle read(InputStream in, List<VerifierKey> trusted) {
    try (ZipInputStream zip = new ZipInputStream(in)) {
      InputStream unpacked = new Capped(zip, LARGEST, "The bundle");
      next(zip, MANIFEST);
      StrictJson envelope =
          StrictJson.parse(new String(unpacked.readNBytes(LARGEST_MANIFEST), UTF_8), "The bundle");
      VerifierKey signer = signer(envelope, trusted);
      List<PackedSnapshot> snapshots = new ArrayList<>();
      for (Snapshot snapshot : signed(envelope, signer)) {
        next(zip, fileOf(snapshot));
        byte[] rows = unpacked.readAllBytes();
        if (!Sha256.hex(rows).equals(snapshot.digest())) {
          throw altered();
        }
        snapshots.add(new PackedSnapshot(snapshot, rows));
      }
      return new Bundle(signer, List.copyOf(snapshots));
    } catch (IOException | Unverifiable | JacksonException | IllegalArgumentException e) {
      throw malformed();
    }
  }

  public Optional<PackedSnapshot> of(Feed feed) {
    return snapshots.stream().filter(packed -> packed.snapshot().feed() == feed).findFirst();
  }

  private static VerifierKey signer(StrictJson envelope, List<VerifierKey> trusted) {
    List<String> ids =
        envelope.objects("signatures").stream().map(signature -> signature.text("keyid")).toList();
    return trusted.stream()
        .filter(key -> ids.contains(key.id()))
        .findFirst()
        .orElseThrow(() ->
            Refusal.refused(
                "bundle-untrusted",
                "The bundle is not signed by a trusted key.",
                "Trust the key that the machine which made it prints."));
  }

  private static List<Snapshot> signed(StrictJson envelope, VerifierKey signer) {
    try {
      return Json.MAPPER.readValue(Dsse.open(envelope, TYPE, signer), Manifest.class).snapshots();
    } catch (Unverifiable e) {
      throw altered();
    }
  }

  private static void next(ZipInputStream zip, String name) throws IOException {
    ZipEntry entry = zip.getNextEntry();
    Documents.require(entry != null && entry.getName().equals(name), name);
  }

  private static String fileOf(Snapshot snapshot) {
    return snapshot.feed().word() + ".tsv.gz";
  }

  private static Refusal altered() {
    return Refusal.refused(
        "bundle-altered", "The bundle's times or records were changed after it was signed.", ANEW);
  }

  static Refusal malformed() {
    return Refusal.badInput("bad-bundle", "That is no threat bundle, or it is cut short.", ANEW);
  }
}
