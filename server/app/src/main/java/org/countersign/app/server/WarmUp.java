package org.countersign.app.server;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Database;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Terms;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.Progress;
import org.countersign.core.ledger.Chains;
import org.countersign.core.ledger.Entry;
import org.countersign.core.pack.Pack;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.TeamSpec;
import org.countersign.pack.PackFiles;

/**
 * Loads, beside the rest of the start, the parsers and code that the first task would wait for. It
 * changes nothing.
 */
record WarmUp(Database database) implements Runnable {
  private static final UUID NOBODY = new UUID(0, 0);

  @Override
  public void run() {
    database.run(NOBODY, tx -> RunRecords.of(tx, NOBODY));
    Pack pack = new Pack(PackFiles.read());
    FlowFile.parse(pack.flowText(pack.treatment(BriefClass.STANDARD).flow()));
    for (Class<?> type :
        List.of(TeamSpec.class, Pack.class, Progress.class, TaskView.class, Terms.Policy.class)) {
      var _ = Json.MAPPER.readerFor(type);
      var _ = Json.MAPPER.writerFor(type);
    }
    SigningKey key = SigningKey.generate("warm-up");
    Entry entry =
        new Entry.Draft(Chains.AUTHORITY, "none", Instant.EPOCH, Authority.SERVER, Map.of())
            .sign(0, null, key);
    Entry.open(entry.bytes(), 0, key.verifierKey());
  }
}
