package org.countersign.console.peer;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Code;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Members;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Labels;
import org.countersign.core.peer.IdentityView;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.Way;

/** What the peers' pages and dialogs show alike. */
final class PeerParts {
  private PeerParts() {}

  static Span badge(Peer.State state) {
    return switch (state) {
      case ACTIVE -> Tone.GOOD.badge("Paired");
      case EXPIRED -> Tone.WARNING.badge("Expired");
      case KEYLESS -> Tone.BAD.badge("Key revoked");
      case REVOKED -> Tone.BAD.badge("Revoked");
    };
  }

  static String way(Way way) {
    return switch (way) {
      case MAILBOX -> t("Through a git mailbox");
      case HTTPS -> t("From server to server, over HTTPS");
      case HAND -> t("As files, carried by hand");
    };
  }

  static Component fingerprint(String fingerprint) {
    Code code = Texts.code(fingerprint);
    code.addClassName("fingerprint");
    code.getElement().setAttribute("translate", "no");
    return code;
  }

  static Component waiting(String team, PeerList.Waiting request) {
    return Labels.waiting(request.summary(), team, request.request());
  }

  static Div forWouf(IdentityView own) {
    return Boxes.div(
        "stack tight shown-once",
        new Paragraph(
            around(
                "It adds this line to its file %s.",
                Texts.code("team/federation/allowed_signers"))),
        Boxes.copyable("the line", own.allowedSigners()),
        new Paragraph(
            around(
                "In its %s it adds the name %s to %s.",
                Texts.code("config.ini"),
                Texts.code(own.name()),
                Texts.code("[federation] peers"))),
        new Members().with("Your fingerprint", fingerprint(own.sshFingerprint())));
  }
}
