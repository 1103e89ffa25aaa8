package org.countersign.core.age;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.UnsupportedRecipientStanzaException;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.security.GeneralSecurityException;
import java.util.List;
import org.countersign.core.signature.Unverifiable;

/** Encrypts and decrypts binary age files. Anybody can encrypt, so a file proves no sender. */
public final class Age {
  private Age() {}

  public static byte[] encrypt(byte[] plain, AgeRecipient recipient) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream out =
        Channels.newOutputStream(
            new StandardEncryptingChannelFactory()
                .newEncryptingChannel(
                    Channels.newChannel(file),
                    List.of(
                        X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(
                            recipient.text()))))) {
      out.write(plain);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("This Java cannot encrypt in the age format.", e);
    }
    return file.toByteArray();
  }

  /**
   * The whole plain text, or nothing of it.
   *
   * @throws Unverifiable if the file is damaged, or for none of these identities
   */
  public static byte[] decrypt(byte[] file, List<AgeIdentity> identities) {
    for (AgeIdentity identity : identities) {
      try {
        return decrypt(file, identity);
      } catch (UnsupportedRecipientStanzaException _) {
        // The next identity may be the one.
      } catch (GeneralSecurityException | IOException | RuntimeException e) {
        // Jagged reports a header that ends early with an unchecked exception.
        throw new Unverifiable("The encrypted text is damaged or cut short.", e);
      }
    }
    throw new Unverifiable("The text is encrypted to another key.");
  }

  private static byte[] decrypt(byte[] file, AgeIdentity identity)
      throws GeneralSecurityException, IOException {
    RecipientStanzaReader reader =
        X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(identity.secretText());
    try (InputStream in =
        Channels.newInputStream(
            new StandardDecryptingChannelFactory()
                .newDecryptingChannel(
                    Channels.newChannel(new ByteArrayInputStream(file)), List.of(reader)))) {
      return in.readAllBytes();
    }
  }
}
