package org.countersign.core.file;

import java.util.List;
import org.countersign.core.CommitId;

/**
 * An upload or a removal that took place.
 *
 * @param entry its number in the ledger
 * @param remarks what the scanner found that does not refuse, and what it could not read
 */
public record FilesStored(CommitId commit, long entry, List<String> paths, List<String> remarks) {}
