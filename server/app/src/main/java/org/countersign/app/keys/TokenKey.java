package org.countersign.app.keys;

import java.nio.file.Path;

/** A key pair on a PKCS#11 token, both halves under one label. The private half never leaves it. */
record TokenKey(Path module, String token, String label, Path pinFile) implements KeySource {
  @Override
  public byte[] publicKey() {
    return Tokens.of(module).publicKey(login(), label);
  }

  @Override
  public byte[] sign(byte[] message) {
    return Tokens.of(module).sign(login(), label, message);
  }

  private Tokens.Login login() {
    String pin = SourceFiles.text(pinFile).lines().findFirst().orElse("");
    if (pin.isEmpty()) {
      throw new SourceFault(
          "key-source-invalid",
          "The file " + pinFile + " holds no PIN.",
          "put it on its first line.");
    }
    return new Tokens.Login(token, pin, pinFile, pinFile.toFile().lastModified());
  }
}
