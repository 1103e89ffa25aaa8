package org.countersign.images;

import java.util.List;
import org.countersign.core.Named;

/** The images of the product. */
enum Image implements Named {
  SERVER,
  GATEWAY,
  SIDECAR,
  BOT;

  /** The bot's image holds Claude Code, which is proprietary. */
  static final List<Image> PASSED_ON = List.of(SERVER, GATEWAY, SIDECAR);
}
