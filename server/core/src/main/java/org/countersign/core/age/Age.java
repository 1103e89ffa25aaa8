package org.countersign.core.age;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.RecipientStanzaWriter;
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
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.countersign.core.signature.Unverifiable;

/** Encrypts and decrypts binary age files. Anybody can encrypt, so a file proves no sender. */
public final class Age {
  private Age() {}

  public static byte[] encrypt(byte[] plain, AgeRecipient recipient) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (OutputStream out = encrypting(file, List.of(recipient))) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.toByteArray();
  }

  /** Any one of the recipients can open the file, which is whole once the stream is closed. */
  public static OutputStream encrypting(OutputStream file, List<AgeRecipient> recipients)
      throws IOException {
    try {
      List<RecipientStanzaWriter> writers = new ArrayList<>();
      for (AgeRecipient recipient : recipients) {
        writers.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(recipient.text()));
      }
      return Channels.newOutputStream(
          new StandardEncryptingChannelFactory()
              .newEncryptingChannel(Channels.newChannel(file), writers));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java cannot encrypt in the age format.", e);
    }
  }

  /** Only what has been read to its end is known to be whole. */
  public static InputStream decrypting(InputStream file, AgeIdentity identity)
      throws GeneralSecurityException, IOException {
    RecipientStanzaReader reader =
        X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(identity.secretText());
    return Channels.newInputStream(
        new StandardDecryptingChannelFactory()
            .newDecryptingChannel(Channels.newChannel(file), List.of(reader)));
  }

  /**
   * The whole plain text, or nothing of it.
   *
   * @throws Unverifiable if the file is damaged, or for none of these identities
   */
  public static byte[] decrypt(byte[] file, List<AgeIdentity> identities) {
    for (AgeIdentity identity : identities) {
      try (InputStream in = decrypting(new ByteArrayInputStream(file), identity)) {
        return in.readAllBytes();
      } catch (UnsupportedRecipientStanzaException _) {
        // The next identity may be the one.
      } catch (GeneralSecurityException | IOException | RuntimeException e) {
        // Jagged reports a header that ends early with an unchecked exception.
        throw new Unverifiable("The encrypted text is damaged or cut short.", e);
      }
    }
    throw new Unverifiable("The text is encrypted to another key.");
  }
}
