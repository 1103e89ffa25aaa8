package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Authenticator;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Date;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.countersign.app.language.Languages;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.core.language.Catalogue;
import org.countersign.core.notify.MailAddress;
import org.countersign.core.notify.MailServer;
import org.countersign.core.notify.MailServer.Security;
import org.countersign.gateway.Uplink;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPTransport;

/** Sends one mail, over a socket to an address that the gateway's rules have checked. */
record MailSender(Uplink uplink) {
  /** A mail server with its password, which is empty without a user. */
  record Account(MailServer server, String password) {}

  void send(Account account, Permits permits, MailAddress to, Notice notice) throws Undelivered {
    Target target = account.server().target();
    List<InetSocketAddress> checked =
        Routes.allowed(uplink.decideDirect(target, permits.covers(target)), target).checked();
    try {
      Socket socket = Sockets.connect(target, checked);
      try (var _ = new Deadline(() -> Sockets.close(socket))) {
        converse(account, socket, to, notice);
      }
    } catch (AuthenticationFailedException e) {
      throw new Undelivered(
          "The mail server %s did not accept the user and password.".formatted(target));
    } catch (MessagingException e) {
      throw Undelivered.at(
          target,
          e,
          e.getNextException() instanceof SMTPAddressFailedException refused
              && refused.getReturnCode() >= 500);
    } catch (IOException | GeneralSecurityException e) {
      throw Undelivered.at(target, e, false);
    }
  }

  private void converse(Account account, Socket socket, MailAddress to, Notice notice)
      throws IOException, GeneralSecurityException, MessagingException {
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, new TrustManager[] {uplink.trustManager()}, null);
    Session session = session(account, tls.getSocketFactory());
    MimeMessage mail = mail(session, account.server().from(), to, notice);
    SMTPTransport smtp = (SMTPTransport) session.getTransport("smtp");
    smtp.connect(
        account.server().security() == Security.TLS
            ? Sockets.secured(socket, tls.getSocketFactory())
            : socket);
    smtp.sendMessage(mail, mail.getAllRecipients());
    try {
      smtp.close();
    } catch (MessagingException hungUp) {
      // The server has taken the mail, which must not be sent again.
    }
  }

  private static Session session(Account account, SSLSocketFactory tls) {
    MailServer server = account.server();
    Properties settings = new Properties();
    settings.put("mail.smtp.localhost", domain(server.from()));
    settings.put("mail.smtp.auth", Boolean.toString(!server.user().isEmpty()));
    settings.put(
        "mail.smtp.starttls.required", Boolean.toString(server.security() == Security.STARTTLS));
    settings.put("mail.smtp.ssl.socketFactory", tls);
    settings.put("mail.smtp.ssl.checkserveridentity", "true");
    return Session.getInstance(
        settings,
        new Authenticator() {
          @Override
          protected PasswordAuthentication getPasswordAuthentication() {
            return new PasswordAuthentication(server.user(), account.password());
          }
        });
  }

  @SuppressWarnings("JavaUtilDate") // Jakarta Mail takes no other.
  private static MimeMessage mail(Session session, String from, MailAddress to, Notice notice)
      throws MessagingException {
    MimeMessage mail =
        new MimeMessage(session) {
          // The same in each attempt, so that a mailbox can tell a repeat.
          @Override
          protected void updateMessageID() throws MessagingException {
            setHeader("Message-ID", "<%s@%s>".formatted(notice.id(), domain(from)));
          }
        };
    Catalogue words = Languages.of(to.language());
    mail.setFrom("Countersign <" + from + ">");
    mail.setRecipient(Message.RecipientType.TO, new InternetAddress(to.address()));
    mail.setSentDate(Date.from(notice.at()));
    mail.setSubject(notice.subject(words).replaceFirst("\\.$", ""), UTF_8.name());
    mail.setText(notice.letter(words), UTF_8.name());
    mail.setHeader("Content-Language", to.language().word());
    mail.setHeader("Auto-Submitted", "auto-generated");
    mail.saveChanges();
    return mail;
  }

  private static String domain(String address) {
    return address.substring(address.indexOf('@') + 1);
  }
}
