package org.countersign.app.notify;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.Objects;
import org.countersign.core.egress.Target;
import org.countersign.core.text.Printable;

/** An attempt failed. The message is shown to the organisation's admins. */
public final class Undelivered extends Exception {
  private static final long serialVersionUID = 1L;

  private final boolean forGood;

  public Undelivered(String reason) {
    this(reason, false);
  }

  Undelivered(String reason, boolean forGood) {
    super(Printable.clip(Printable.line(reason), 600));
    this.forGood = forGood;
  }

  /** The innermost cause has the other side's own words. */
  public static Undelivered at(Target target, Exception failure, boolean forGood) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String words =
        Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()).strip();
    Undelivered undelivered =
        new Undelivered(
            switch (root) {
              case CertificateException _ ->
                  "The certificate of %s was not accepted (%s). The operator adds an authority with ca_bundle in network.conf."
                      .formatted(target, words);
              case SocketTimeoutException _ ->
                  "There was no answer from %s in time.".formatted(target);
              default -> "Sending to %s failed (%s).".formatted(target, words);
            },
            forGood);
    undelivered.initCause(failure);
    return undelivered;
  }

  /** Whether the connection itself failed. */
  public boolean isUnreached() {
    return getCause() instanceof IOException;
  }

  /** Whether the receiver has said that trying again is of no use. */
  boolean isForGood() {
    return forGood;
  }
}
