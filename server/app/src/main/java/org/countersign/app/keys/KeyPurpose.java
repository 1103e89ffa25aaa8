package org.countersign.app.keys;

import org.countersign.core.Named;

/** What a wrapping key protects. Each has its own keys, so that a process can be given only one. */
public enum KeyPurpose implements Named {
  PROVIDER,
  GIT,
  SIGNING,
  SIGN_IN,
  NOTIFICATION,
  ANSWER
}
